import { text } from "./attributes";
import type { Meaning, Vocabulary } from "./meaning";
import type { Span } from "./span";
import { agentFramework } from "./vocabularies/agent-framework";
import { genAi } from "./vocabularies/gen-ai";
import { googleAdk } from "./vocabularies/google-adk";
import { openInference } from "./vocabularies/open-inference";
import { openLlmetry } from "./vocabularies/open-llmetry";
import { vercelAi6, vercelAi7 } from "./vocabularies/vercel-ai";

/** A span often speaks several. For each field the last that knows it wins, so the general one comes first. */
const VOCABULARIES: Vocabulary[] = [genAi, openLlmetry, openInference, vercelAi6, vercelAi7, agentFramework, googleAdk];

const RUN = ["loopwatch.run", "ai.telemetry.metadata.loopwatch.run", "traceloop.association.properties.loopwatch.run"];
const SESSION = ["gen_ai.conversation.id", "session.id", "conversation.id"];

/** A span with what it says. `run` is the key that the user chose. */
export type ReadSpan = Meaning & { span: Span; run?: string };

export function readMeaning(span: Span): ReadSpan {
  const { attributes, resource } = span;
  const read: ReadSpan = { span, run: text(attributes, ...RUN) ?? text(resource, ...RUN) };
  for (const vocabulary of VOCABULARIES) {
    for (const [field, value] of Object.entries(vocabulary(span) ?? {})) {
      if (value !== undefined && value !== null) Reflect.set(read, field, value);
    }
  }
  read.conversation = text(attributes, ...SESSION) ?? read.conversation ?? text(resource, ...SESSION);
  // Some instrumentations copy Anthropic's input count, which leaves cached tokens out. It shows when it is smaller.
  const cached = (read.cacheReadTokens ?? 0) + (read.cacheWriteTokens ?? 0);
  if (read.inputTokens !== undefined && read.inputTokens < cached) read.inputTokens += cached;
  return read;
}
