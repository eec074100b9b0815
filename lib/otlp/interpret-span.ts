import { text } from "./decode/attributes";
import type { Span } from "./decode/span";
import { agentFramework } from "./vocabularies/agent-framework";
import { genAi } from "./vocabularies/gen-ai";
import { googleAdk } from "./vocabularies/google-adk";
import { openInference } from "./vocabularies/open-inference";
import { openLlmetry } from "./vocabularies/open-llmetry";
import { vercelAi6, vercelAi7 } from "./vocabularies/vercel-ai";
import type { SpanFields, Vocabulary } from "./vocabularies/vocabulary";

/** A span often uses several. For each field the last that gives it wins, so the general one comes first. */
const VOCABULARIES: Vocabulary[] = [genAi, openLlmetry, openInference, vercelAi6, vercelAi7, agentFramework, googleAdk];

const RUN = ["loopwatch.run", "ai.telemetry.metadata.loopwatch.run", "traceloop.association.properties.loopwatch.run"];
const SESSION = ["gen_ai.conversation.id", "session.id", "conversation.id"];

/** A span with the fields that the vocabularies found in it. `run` is the key that the user chose. */
export type InterpretedSpan = SpanFields & { span: Span; run?: string };

function copyGiven<Fields extends object>(from: Fields, to: Fields): void {
  for (const field in from) if (from[field] !== undefined && from[field] !== null) to[field] = from[field];
}

export function interpretSpan(span: Span): InterpretedSpan {
  const { attributes, resource } = span;
  const read: InterpretedSpan = { span, run: text(attributes, ...RUN) ?? text(resource, ...RUN) };
  for (const vocabulary of VOCABULARIES) {
    const found = vocabulary(span);
    if (found) copyGiven(found, read);
  }
  read.conversation = text(attributes, ...SESSION) ?? read.conversation ?? text(resource, ...SESSION);
  // Some instrumentations copy Anthropic's input count, which leaves cached tokens out. It shows when it is smaller.
  const cached = (read.cacheReadTokens ?? 0) + (read.cacheWriteTokens ?? 0);
  if (read.inputTokens !== undefined && read.inputTokens < cached) read.inputTokens += cached;
  return read;
}
