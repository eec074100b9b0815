// The one reader of Codex's transcript (its "rollout"), for the hook and the importer.
import { imageEvidence } from "@/lib/core/attachments/inline-images";
import { asObject, isObject, type JsonObject } from "@/lib/values/json";
import type { Result } from "../shared/transcripts/event-builder";
import type { Tokens } from "../shared/transcripts/tokens";
import { amount, baseName, contentText, integer, parseIfJson, text } from "../shared/values";
import { statusOf } from "./tools";

export type Session = { id?: string; parent?: string; repo?: string; branch?: string; commit?: string };

export interface Output {
  result: Result;
  /** The exit code is that of a process that `exec_command` started. */
  ofProcess?: boolean;
  /** The id of the process or script that is still running. */
  handle?: string;
  /** What a script printed, piece by piece. */
  printed?: string[];
}

/** A command that has ended, whichever tool began it. */
export type EndedCommand = { command: string; output?: string; process?: string; declined: boolean };

export type Row =
  /** A subagent's file opens with a copy of its parent's history, which ends before the ordinal `ownFrom`. */
  | { kind: "session"; session: Session; ownFrom?: number; copiedFrom?: string }
  | { kind: "turn_context"; model?: string; reviewsItself: boolean }
  | { kind: "usage_record"; response?: string; thread?: string; model?: string; tokens: Tokens }
  | { kind: "token_count"; total: Tokens; last?: Tokens }
  | { kind: "message"; role: "user" | "assistant"; blocks: unknown[] }
  /** `hosted` is the result of a call that ran at the provider, for which no output row follows. */
  | { kind: "call"; call: string; tool?: string; input: unknown; ofMcp: boolean; hosted?: Result }
  | ({ kind: "output"; call: string } & Output)
  | { kind: "item_completed"; call: string; exitCode?: number; answer?: string; ended?: EndedCommand }
  | { kind: "command_ended"; call: string; exitCode: number; ended?: EndedCommand }
  | { kind: "interrupt" }
  | { kind: "turn_started"; contextWindow?: number }
  | { kind: "turn_failed"; message: string; code?: string }
  | { kind: "error"; message?: string }
  | { kind: "title"; title?: string };

const ROW_TYPES = new Set(["session_meta", "turn_context", "response_item", "event_msg"]);
const HOSTED_CALLS = new Set(["web_search_call", "image_generation_call"]);
const HEADER_CHARS = 400;
const OUTPUT_MARK = "\nOutput:\n";
const EXIT_CODE = /^(?:(Process exited with code)|Exit code:) (-?\d{1,10})$/m;
const STILL_RUNNING = /^(?:Process running with session|Script running with cell) ID (\S+)$/m;
const REFUSED = /^(?:apply_patch verification failed|exec_command failed|write_stdin failed|failed to |aborted)/;

/** `guardian_subagent` is the reviewer's earlier name. Under the two older policies Codex asks a person even so. */
const reviewsItself = ({ approvals_reviewer: reviewer, approval_policy: policy }: JsonObject) =>
  (reviewer === "auto_review" || reviewer === "guardian_subagent") && policy !== "untrusted" && policy !== "on-failure";

/** Context that Codex sends in the person's name. */
const INJECTED =
  /^(?:# AGENTS\.md instructions|Warning: (?:apply_patch was requested|The maximum number of unified exec)|<\/?(?:environment_context|user_instructions|turn_aborted|skill|subagent_notification|user_shell_command|user_action|recommended_plugins|image|hook_prompt|goal_context|codex_internal_context)\b)/;
export const isInjected = (words: string) => INJECTED.test(words);

/** The first rollouts had a bare header, and their items no wrapper. */
const isBareHeader = (record: JsonObject) =>
  typeof record.id === "string" && "timestamp" in record && "instructions" in record;

export const isRow = (record: JsonObject) =>
  (ROW_TYPES.has(text(record.type) ?? "") && isObject(record.payload)) || isBareHeader(record);

/** The fields that every kind of row may have. */
export const stampOf = (record: JsonObject) => ({ time: record.timestamp, ordinal: integer(record.ordinal) });

export function parseTokens(value: unknown): Tokens {
  const usage = asObject(value);
  return {
    inputTokens: amount(usage.input_tokens),
    outputTokens: amount(usage.output_tokens),
    cacheReadTokens: amount(usage.cached_input_tokens),
    cacheWriteTokens: amount(usage.cache_write_input_tokens),
  };
}

function parseSession(meta: JsonObject): Row {
  const git = asObject(meta.git);
  const spawn = asObject(asObject(asObject(meta.source).subagent).thread_spawn);
  const session = {
    id: text(meta.id),
    parent: text(meta.parent_thread_id ?? spawn.parent_thread_id),
    repo: baseName(meta.cwd ?? git.repository_url),
    branch: text(git.branch),
    commit: text(git.commit_hash),
  };
  const ownFrom = integer(meta.subagent_history_start_ordinal);
  // With a `history_base`, a fork refers to its original's rows and copies none.
  const copiedFrom = ownFrom === undefined && !meta.history_base ? text(meta.forked_from_id) : undefined;
  return { kind: "session", session, ownFrom, copiedFrom };
}

/** Codex wraps a call's result in JSON or puts it under a header, depending on version and tool. */
export function parseOutput(value: unknown): Output {
  const wrapped = asObject(parseIfJson(value));
  const exitCode = integer(asObject(wrapped.metadata).exit_code);
  if (exitCode !== undefined) return { result: { output: contentText(wrapped.output), exitCode } };

  if (typeof wrapped.output === "string" && "wall_time_seconds" in wrapped) {
    const [code, handle] = [integer(wrapped.exit_code), integer(wrapped.session_id)?.toString()];
    if (code === undefined && handle) return { result: { output: wrapped.output, status: "running" }, handle };
    return { result: { output: wrapped.output, exitCode: code }, ofProcess: true };
  }

  const whole = contentText(value);
  const end = /^(?:(?:Chunk ID|Exit code|Wall time): |Script )/.test(whole) ? whole.indexOf(OUTPUT_MARK) : -1;
  if (end < 0 || end > HEADER_CHARS) {
    const status = statusOf(whole);
    return { result: { output: whole, status, ok: status || REFUSED.test(whole) ? false : undefined } };
  }
  // The code is sought only in the header, since the command's own output may say anything.
  const header = whole.slice(0, end);
  const [, ofProcess, code] = EXIT_CODE.exec(header) ?? [];
  const handle = STILL_RUNNING.exec(header)?.[1];
  // The header's chunk id and wall time differ on every call, and would hide that two results are the same.
  const output = whole.slice(end + OUTPUT_MARK.length);
  const status = handle ? "running" : header.startsWith("Script terminated") ? "cancelled" : undefined;
  const result: Result = { output, status, exitCode: code === undefined ? undefined : Number(code) };
  if (!header.startsWith("Script ")) return { result, handle, ofProcess: Boolean(ofProcess) };
  const printed = Array.isArray(value) ? value.slice(1).map(contentText) : [output.trimStart()];
  const ok = header.startsWith("Script failed") ? false : undefined;
  return { result: { ...result, output: output.trimStart(), ok }, handle, printed };
}

function parseItem(item: JsonObject): Row | null {
  const { role, content } = item;
  const [type, call] = [text(item.type) ?? "", text(item.call_id) ?? text(item.id) ?? ""];
  if (type === "message" && (role === "user" || role === "assistant")) {
    return { kind: "message", role, blocks: Array.isArray(content) ? content : [content] };
  }
  if (type.endsWith("_output")) {
    const { result, ...rest } = parseOutput(item.output);
    return { kind: "output", call, ...rest, result: { ...result, evidence: imageEvidence(item.output) } };
  }
  if (!type.endsWith("_call")) return null;
  return {
    kind: "call",
    call,
    tool: text(item.name) ?? text(type.slice(0, -"_call".length)),
    input: item.arguments ?? item.input ?? item.action ?? item.revised_prompt,
    ofMcp: text(item.namespace)?.startsWith("mcp__") ?? false,
    hosted: HOSTED_CALLS.has(type) ? { ok: item.status !== "failed", evidence: imageEvidence(item.result) } : undefined,
  };
}

function parseEnded({ command, aggregated_output: output, process_id, status }: JsonObject): EndedCommand | undefined {
  if (!Array.isArray(command)) return undefined;
  const words = command.filter((word) => typeof word === "string");
  return {
    command: words.length === 3 && /^-l?c$/.test(words[1] ?? "") ? (words[2] ?? "") : words.join(" "),
    output: typeof output === "string" ? output : undefined,
    process: text(process_id),
    declined: status === "declined",
  };
}

function parseEvent(event: JsonObject): Row | null {
  const item = event.type === "item_completed" ? asObject(event.item) : event;
  const [call, exitCode] = [text(item.call_id ?? item.id) ?? "", integer(item.exit_code)];
  switch (event.type) {
    case "item_completed": {
      const answer = item.type === "AgentMessage" ? text(contentText(item.content)) : undefined;
      return { kind: "item_completed", call, exitCode, answer, ended: parseEnded(item) };
    }
    case "token_count": {
      if (!isObject(event.info)) return null;
      const { total_token_usage: total, last_token_usage: last } = event.info;
      return { kind: "token_count", total: parseTokens(total), last: last ? parseTokens(last) : undefined };
    }
    case "task_started":
      return { kind: "turn_started", contextWindow: amount(event.model_context_window) };
    case "task_complete": {
      const { message, codex_error_info } = asObject(event.error);
      return typeof message === "string"
        ? { kind: "turn_failed", message, code: JSON.stringify(codex_error_info) }
        : null;
    }
    case "turn_aborted":
      return event.reason === "interrupted" ? { kind: "interrupt" } : null;
    case "error":
      return { kind: "error", message: text(event.message) };
    case "thread_name_updated":
      return { kind: "title", title: text(event.thread_name) };
    default:
      return exitCode === undefined ? null : { kind: "command_ended", call, exitCode, ended: parseEnded(item) };
  }
}

/** Null for a row that Loopwatch has no use for. */
export function parseRow(record: JsonObject): Row | null {
  const payload = isObject(record.payload) ? record.payload : record;
  if (record.type === "session_meta" || isBareHeader(record)) return parseSession(payload);
  if (record.type === "turn_context")
    return { kind: "turn_context", model: text(payload.model), reviewsItself: reviewsItself(payload) };
  if (record.type === "token_usage_record") {
    const [response, model] = [text(payload.response_id), text(payload.model)];
    return {
      kind: "usage_record",
      response,
      thread: text(payload.thread_id),
      model,
      tokens: parseTokens(payload.usage),
    };
  }
  if (record.type === "event_msg") return parseEvent(payload);
  return record.type === "response_item" || payload === record ? parseItem(payload) : null;
}
