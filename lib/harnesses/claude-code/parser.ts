// The one reader of Claude Code's transcript, for the hook and the importer.
import { imageEvidence } from "@/lib/core/attachments/inline-images";
import { asObject, isObject, type JsonObject, objectsIn } from "@/lib/values/json";
import type { Result } from "../shared/transcripts/event-builder";
import type { Tokens } from "../shared/transcripts/tokens";
import { amount, contentText, sum, text } from "../shared/values";
import { taskStartedBy } from "./background";
import { statusOf } from "./tools";

interface MessageRow {
  id?: string;
  session?: string;
  time: unknown;
  /** Set in a subagent's rows. */
  agent?: string;
  cwd?: string;
  branch?: string;
  /** A fork opens with a copy of another session's rows, whose calls and tokens are that session's. */
  forked: boolean;
}

export interface UserRow extends MessageRow {
  kind: "user";
  /** `task` is set for a command that goes on in the background. */
  results: (Result & { call: string; task?: string })[];
  /** The texts of its blocks. Null in a row that carries results, a caveat or the summary of a compaction. */
  texts: string[] | null;
}

/** A reply takes a row for each of its blocks, and every one of them repeats its usage. */
export interface AssistantRow extends MessageRow {
  kind: "assistant";
  reply?: string;
  /** The model was called by another session than the one that holds this row. */
  requestedElsewhere: boolean;
  /** Set when the text is the API's error in place of a reply. */
  apiError?: { code?: string; resetsAt?: number };
  /** Claude Code wrote the text itself. */
  synthetic: boolean;
  model?: string;
  text: string;
  tokens: Tokens;
  /** Model calls made inside the reply, such as an advisor's, which `tokens` leaves out. */
  innerCalls: { index: number; model?: string; tokens: Tokens }[];
  cacheWriteHourTokens?: number;
  costUsd?: number;
  calls: { id?: string; block: number; tool?: string; input: unknown }[];
}

export type Row =
  | UserRow
  | AssistantRow
  | ({ kind: "other_message" } & MessageRow)
  /** What the harness tells the agent in the middle of a turn. */
  | ({ kind: "notification"; text: string } & MessageRow)
  /** The session's running total. */
  | { kind: "cost"; costUsd?: number }
  | { kind: "title"; by: "person" | "model"; title?: string };

const BOOKKEEPING_ROWS = new Set(["file-history-snapshot", "queue-operation", "permission-mode", "last-prompt"]);

/** What the CLI writes in the person's name: the output of local commands, reminders, and what hooks and agents say. */
const INJECTED =
  /^\s*(?:<(?:local-command-|bash-(?:stdout|stderr)|system-reminder|task-notification|teammate-message|ide_)|Stop hook feedback:|This session is being continued from a previous|Tool loaded\.$)/;
export const isInjected = (words: string) => INJECTED.test(words);

/** The file of a side question or a compaction opens with a copy of the conversation, up to its own prompt. */
export const repeatsConversation = (agent = "") => /^a(?:side_question|compact|prompt_suggestion)-/.test(agent);

export const isRow = (record: JsonObject) =>
  (typeof record.sessionId === "string" && typeof record.uuid === "string" && "type" in record) ||
  (record.type === "summary" && "leafUuid" in record) ||
  BOOKKEEPING_ROWS.has(text(record.type) ?? "");

function parseResult(block: JsonObject, record: JsonObject): UserRow["results"][number] {
  const [output, ok] = [contentText(block.content), block.is_error !== true];
  const code = ok ? undefined : /^Exit code (\d{1,3})\b/.exec(output)?.[1];
  const task = ok ? (text(asObject(record.toolUseResult).backgroundTaskId) ?? taskStartedBy(output)) : undefined;
  const refused = asObject(record.permissionDecision).decision === "reject" ? "declined" : undefined;
  return {
    call: text(block.tool_use_id) ?? "",
    task,
    output,
    ok: task ? undefined : ok,
    status: task ? "running" : ok ? undefined : (statusOf(output) ?? refused),
    exitCode: amount(code),
    evidence: imageEvidence(block.content),
  };
}

function parseUser(record: JsonObject, { content }: JsonObject, common: MessageRow): UserRow {
  const results = objectsIn(content)
    .filter((block) => block.type === "tool_result")
    .map((block) => parseResult(block, record));
  const isPrompt = results.length === 0 && !record.isMeta && !record.isCompactSummary;
  const blocks: unknown[] = Array.isArray(content) ? content : [content];
  return {
    kind: "user",
    results,
    texts: isPrompt ? blocks.map((block) => contentText(block).trim()) : null,
    ...common,
  };
}

export const parseTokens = (usage: JsonObject): Tokens => ({
  inputTokens: sum(usage.input_tokens, usage.cache_read_input_tokens, usage.cache_creation_input_tokens),
  outputTokens: amount(usage.output_tokens),
  cacheReadTokens: amount(usage.cache_read_input_tokens),
  cacheWriteTokens: amount(usage.cache_creation_input_tokens),
});

function parseAssistant(record: JsonObject, message: JsonObject, common: MessageRow): AssistantRow {
  const quota = asObject(record.quotaLimits);
  const resetSeconds = quota.status === "rejected" ? amount(quota.resetsAt) : undefined;
  const usage = asObject(message.usage);
  return {
    kind: "assistant",
    reply: text(message.id),
    requestedElsewhere: text(record.requestSessionId) !== undefined && record.requestSessionId !== record.sessionId,
    apiError: record.isApiErrorMessage
      ? { code: text(record.error), resetsAt: resetSeconds && resetSeconds * 1000 }
      : undefined,
    synthetic: message.model === "<synthetic>",
    model: text(message.model),
    text: contentText(message.content),
    tokens: parseTokens(usage),
    cacheWriteHourTokens: amount(asObject(usage.cache_creation).ephemeral_1h_input_tokens) || undefined,
    innerCalls: objectsIn(usage.iterations).flatMap((one, index) =>
      one.type === "advisor_message" || one.type === "compaction"
        ? { index, model: text(one.model ?? message.model), tokens: parseTokens(one) }
        : [],
    ),
    costUsd: amount(record.costUSD),
    calls: objectsIn(message.content).flatMap(({ type, id, name, input }, block) =>
      type === "tool_use" ? { id: text(id), block, tool: text(name), input } : [],
    ),
    ...common,
  };
}

/** Null for a row that Loopwatch has no use for. */
export function parseRow(record: JsonObject): Row | null {
  const { type, message } = record;
  if (type === "cost-state") return { kind: "cost", costUsd: amount(record.totalCostUSD) };
  if (type === "custom-title") return { kind: "title", by: "person", title: text(record.customTitle) };
  if (type === "ai-title") return { kind: "title", by: "model", title: text(record.aiTitle) };

  const common: MessageRow = {
    id: text(record.uuid),
    session: text(record.sessionId),
    time: record.timestamp,
    agent: record.isSidechain === true ? (text(record.agentId) ?? "sidechain") : undefined,
    cwd: text(record.cwd),
    branch: record.gitBranch === "HEAD" ? undefined : text(record.gitBranch),
    forked: Boolean(record.forkedFrom),
  };
  const attachment = asObject(record.attachment);
  if (attachment.commandMode === "task-notification")
    return { kind: "notification", text: contentText(attachment.prompt), ...common };
  if (!isObject(message)) return null;
  if (type === "user") return parseUser(record, message, common);
  return type === "assistant" ? parseAssistant(record, message, common) : { kind: "other_message", ...common };
}
