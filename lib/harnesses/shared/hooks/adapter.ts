import type { CallFacts, CallStatus, EventOf } from "@/lib/protocol/events";
import type { Evidence } from "@/lib/protocol/fields";
import type { RequestInput } from "@/lib/protocol/requests";
import type { Process, Terminal } from "@/lib/system/processes";
import type { JsonObject } from "@/lib/values/json";
import type { DescribeCall } from "../call-facts";
import type { ConnectableHarness } from "../manifest";
import type { Resume } from "../resume";

/** The timeout that `connect` gives every hook that may wait for a person. */
export const HOOK_TIMEOUT_SECONDS = 86_400;

/** What a harness would ask at its terminal, as a request. */
export type Prompt = Pick<RequestInput, "kind" | "title" | "context" | "action" | "questions" | "editable">;

/** `call` is absent where the harness gives no id. */
export type ToolCall = { call?: string; tool: string; input: unknown };
/** `ok` is absent where the harness does not say. */
export type ToolResult = {
  output?: unknown /** Images that `output` leaves out. */;
  evidence?: Evidence[];
  ok?: boolean;
  exitCode?: number;
  durationMs?: number;
  status?: CallStatus;
  /** The harness's own name for a command that is `running`, where that is not the call's id. */
  task?: string;
};
/** A call's result, with what is known of the call. */
export type FinishedCall = ToolCall & ToolResult & { facts?: CallFacts };
/** What came of a command in the background. `outputFile` holds what it printed. */
export type EndedTask = Pick<ToolResult, "ok" | "exitCode" | "status"> & {
  task: string;
  output?: string;
  outputFile?: string;
};
/** `resetsAt`: when the limit resets, where the harness has a field for that. */
export type Failure = { message: string; rateLimited: boolean; resetsAt?: number };

/** What will wake the agent after its turn: `tasks` that run, by description, and `schedules`, which are due `at`. */
export type PendingWork = { tasks: string[]; schedules: { prompt: string; at?: number }[] };

/** A prompt that is about no tool call, such as an MCP server's form. The terminal shows it only once the hook ends. */
export interface Dialog {
  /** What is wrong with these answers, in a sentence. */
  faultIn(answers: Record<string, string[]>): string | undefined;
}

/** What a hook is called for, in words that every harness shares. */
export type HookEvent =
  | { kind: "session_start"; forked: boolean }
  /** Not `typed`: the harness itself began the turn, as when a background task ends. With `maybeScheduled`, it does not say. */
  | { kind: "prompt"; text: string; typed: boolean; maybeScheduled?: boolean; ended?: EndedTask[] }
  /** With a `prompt`, this is the only moment at which a person can be asked. */
  | ({ kind: "before_tool"; prompt?: Prompt } & ToolCall)
  | ({ kind: "permission"; prompt: Prompt; dialog?: Dialog } & ToolCall)
  /** A prompt is up at the terminal, and no hook can answer it. */
  | ({ kind: "terminal_prompt"; prompt: Prompt } & ToolCall)
  | { kind: "answered_at_terminal"; call: string }
  | { kind: "dialog_closed"; tool: string }
  /** `scheduled`: a prompt that the call has set up for later. */
  | ({ kind: "after_tool"; ended?: EndedTask[]; scheduled?: string } & ToolCall & ToolResult)
  /** These calls are over. Any that had no `after_tool` did not run. */
  | { kind: "calls_over"; calls: { call: string; output: unknown; status?: CallStatus }[] }
  | { kind: "turn_end"; lastWords?: string; pending?: PendingWork }
  | { kind: "subagent_start" }
  | { kind: "subagent_end"; lastWords?: string }
  | { kind: "compacted"; trigger?: string }
  | ({ kind: "api_failure"; retryAt?: number } & Failure)
  /** The harness waits to retry by itself, and ends this hook when it does. `continue` and `halt` cut its wait short. */
  | ({ kind: "retry_wait"; retryAt: number } & Failure)
  | { kind: "interrupt" }
  | { kind: "session_end" };

export type HookEventOf<K extends HookEvent["kind"]> = Extract<HookEvent, { kind: K }>;

/** The conversation that a hook is called for. */
export interface HookContext {
  session: string;
  /** Inside a subagent, which is a run of its own with the key `run`. */
  agent?: { run: string; title?: string };
  cwd?: string;
  model?: string;
  contextWindow?: number;
  /** The file of JSON lines that the harness keeps for this run, or from a plugin, the new records themselves. */
  records?: string | unknown[];
}

/** What the hook wants the harness to do. */
export type Reaction =
  | { kind: "allow"; input?: JsonObject }
  | { kind: "answer"; answers: Record<string, string[]>; text: string }
  | { kind: "deny"; text: string }
  /** Nobody decided: the harness shows its own prompt, or denies with `text` where it has none. */
  | { kind: "undecided"; text: string }
  | { kind: "inform"; text: string }
  | { kind: "continue"; text: string }
  | { kind: "halt"; text: string };

/** What a harness's transcript holds and its hook payloads do not. */
export type TranscriptEntry =
  /** `run`: the conversation that made the call. `inner`: it was made inside another, and says nothing of the context. */
  | ({ kind: "usage"; call: string; run?: string; inner?: true } & Omit<EventOf<"usage">, "run" | "type" | "call">)
  /** The model of the calls that follow, where they name none. */
  | { kind: "model"; name: string }
  | { kind: "words"; text: string }
  | { kind: "call"; call: string; tool: string; input: unknown }
  /** The model asked for this call. Without a `batch`, the calls up to the next `batch_over` are one. */
  | { kind: "issued"; call: string; batch?: string }
  | { kind: "batch_over" }
  /** The call did not run, or runs on, and no hook says so. */
  | { kind: "no_result"; call: string; status: CallStatus; output: unknown }
  | { kind: "exit"; call: string; exitCode: number; command?: string; output?: string }
  | { kind: "window"; tokens: number }
  /** The quota is used up until then. A failure that follows is for that reason. */
  | { kind: "quota_used"; resetsAt: number }
  /** Whether the harness has a model of its own decide its permission prompts in this turn. */
  | { kind: "reviewer"; isAutomatic: boolean }
  | { kind: "interrupt" }
  /** A row that a fork took over from another conversation. */
  | { kind: "copied" }
  /** Every entry before this one was copied from another conversation. */
  | { kind: "copied_so_far" }
  | ({ kind: "failure" } & Failure);

export type Environment = Record<string, string | undefined>;

/** Translates one harness's hook payloads to the types above, and reactions to its output. */
export interface Hooks {
  isHeadless(harness: { env: Environment } & Pick<Process, "args" | "splitAtSpaces"> & Terminal): boolean;
  context(payload: JsonObject): HookContext | null;
  /** Null for what Loopwatch has no use for. `gate`: hold calls that change things, though the harness would not ask. */
  event(payload: JsonObject, options: { gate: boolean }): HookEvent | null;
  /** The hook's output, or null for none. */
  output(reaction: Reaction, payload: JsonObject, harness: { env: Environment; headless: boolean }): object | null;
  describeCall: DescribeCall;
  parseRecord(record: JsonObject): TranscriptEntry[];
}

export type Adapter = ConnectableHarness & Hooks & { resume?: Resume };
