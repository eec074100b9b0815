// The one reader of Gemini CLI's transcript, for the hook and the importer. It is JSON Lines of a header, messages and
// `$set` patches; in older versions, one document with `messages`.
import { imageEvidence } from "@/lib/core/attachments/inline-images";
import { tail } from "@/lib/text/format";
import { asObject, type JsonObject, objectsIn } from "@/lib/values/json";
import type { Result } from "../shared/transcripts/event-builder";
import type { Tokens } from "../shared/transcripts/tokens";
import { amount, baseName, contentText, sum, text } from "../shared/values";
import { SHELL, statusOf } from "./tools";

/** `result` is absent until the call has ended. */
type Call = { id?: string; tool?: string; input: unknown; time: unknown; scheduled: boolean; result?: Result };

type MessageBody =
  /** `typed` is what the person entered, before files and commands in it were expanded. */
  | { kind: "user"; typed: string }
  | { kind: "model"; model?: string; tokens?: Tokens; calls: Call[] }
  | { kind: "error" | "cancelled" };

/** A message is written again each time that it gains tokens or calls. */
export type Message = MessageBody & { id?: string; time: unknown; text: string };

export interface Row {
  /** The session's id in a header, and the message's in any other row. */
  id?: string;
  startTime: unknown;
  isSubagent: boolean;
  repo?: string;
  summary?: string;
  /** The message that this row is. */
  message?: Message;
  /** The messages of a whole document, or of a patch that rewrites the history. */
  history: Message[];
}

export const isRow = (record: JsonObject) =>
  (typeof record.sessionId === "string" &&
    ("projectHash" in record || ("startTime" in record && "lastUpdated" in record))) ||
  ((record.type === "gemini" || record.type === "user") && typeof record.id === "string" && "content" in record);

const ENDED = new Set(["success", "error", "cancelled"]);

function parseResult(call: JsonObject): Result {
  const response = asObject(asObject(objectsIn(call.result)[0]?.functionResponse).response);
  const output = text(response.error) ?? text(response.output) ?? text(call.resultDisplay) ?? contentText(call.result);
  // A command that fails still has the status "success". Its exit code is only in the text.
  const codes = call.name === SHELL ? [...tail(output, 400).matchAll(/^Exit Code: (\d{1,3})\b/gm)] : [];
  const exitCode = amount(codes.at(-1)?.[1]);
  const ok = call.status !== "error" && call.status !== "cancelled" && !response.error && !exitCode;
  const said = !ok || call.name === SHELL ? statusOf(output.replace("<untrusted_context>\n", "")) : undefined;
  const status = said ?? (call.status === "cancelled" ? "cancelled" : undefined);
  return {
    output,
    exitCode,
    status,
    ok: status === "running" ? undefined : ok && !status,
    evidence: imageEvidence(call.result),
  };
}

const parseCall = (call: JsonObject): Call => ({
  id: text(call.id),
  tool: text(call.name),
  input: call.args,
  time: call.timestamp,
  scheduled: call.status === "scheduled",
  result: call.result || ENDED.has(text(call.status) ?? "") ? parseResult(call) : undefined,
});

const parseTokens = (tokens: JsonObject): Tokens => ({
  inputTokens: sum(tokens.input, tokens.tool),
  outputTokens: sum(tokens.output, tokens.thoughts),
  cacheReadTokens: amount(tokens.cached),
});

function parseMessage(message: JsonObject): Message | undefined {
  const { type, content } = message;
  const parts: unknown[] = Array.isArray(content) ? content : [content];
  const common = {
    id: text(message.id),
    time: message.timestamp,
    text: contentText(parts.filter((part) => !asObject(part).thought)),
  };
  if (type === "user") return { kind: "user", typed: contentText(message.displayContent), ...common };
  if (type === "error") return { kind: "error", ...common };
  if (type === "info" && common.text === "Request cancelled.") return { kind: "cancelled", ...common };
  if (type !== "gemini") return undefined;
  const tokens = message.tokens ? parseTokens(asObject(message.tokens)) : undefined;
  return {
    kind: "model",
    model: text(message.model),
    tokens,
    calls: objectsIn(message.toolCalls).map(parseCall),
    ...common,
  };
}

export function parseRow(record: JsonObject): Row {
  const { directories, summary, messages } = { ...record, ...asObject(record.$set) };
  return {
    id: text(record.sessionId) ?? text(record.id),
    startTime: record.startTime,
    isSubagent: record.kind === "subagent",
    repo: baseName(Array.isArray(directories) && directories[0]),
    summary: text(summary),
    message: parseMessage(record),
    history: "type" in record ? [] : objectsIn(messages).flatMap((message) => parseMessage(message) ?? []),
  };
}
