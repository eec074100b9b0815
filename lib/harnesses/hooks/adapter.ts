import type { EventOf } from "@/lib/protocol/events";
import type { RequestInput } from "@/lib/protocol/requests";
import type { Fields } from "./fields";

export const HARNESS_NAMES = ["claude-code", "codex", "opencode", "gemini"] as const;
export type HarnessName = (typeof HARNESS_NAMES)[number];

/** What a harness would ask at its terminal, as a request. */
export type Prompt = Pick<RequestInput, "kind" | "title" | "context" | "action" | "questions" | "editable">;

/** `call` is absent where the harness gives no id. */
export type ToolCall = { call?: string; tool: string; input: unknown };
/** `ok` is absent where the harness does not say. */
export type ToolResult = { output?: unknown; ok?: boolean; exitCode?: number; durationMs?: number };
export type Failure = { message: string; rateLimited: boolean };

/** What a hook is called for, in words that every harness shares. */
export type Happening =
  | { kind: "session_start"; forked: boolean }
  /** Not `typed`: the harness itself began the turn, as when a background task ends. */
  | { kind: "prompt"; text: string; typed: boolean }
  /** With a `prompt`, this is the only moment at which a person can be asked. */
  | ({ kind: "before_tool"; prompt?: Prompt } & ToolCall)
  | ({ kind: "permission"; prompt: Prompt } & ToolCall)
  /** A prompt is up at the terminal, and no hook can answer it. */
  | ({ kind: "terminal_prompt"; prompt: Prompt } & ToolCall)
  | { kind: "answered_at_terminal"; call: string }
  | ({ kind: "after_tool" } & ToolCall & ToolResult)
  /** These calls are over. Any that had no `after_tool` did not run. */
  | { kind: "calls_over"; calls: { call: string; output: unknown }[] }
  | { kind: "turn_end"; lastWords?: string; workInBackground?: boolean }
  | { kind: "subagent_start" }
  | { kind: "subagent_end"; lastWords?: string }
  | { kind: "compacted"; trigger?: string }
  | ({ kind: "api_failure"; retryAt?: number } & Failure)
  | { kind: "interrupt" }
  | { kind: "session_end" };

export type HappeningOf<K extends Happening["kind"]> = Extract<Happening, { kind: K }>;

/** Where it happened. */
export interface Scene {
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
  | { kind: "allow"; input?: Fields }
  | { kind: "answer"; answers: Record<string, string[]>; text: string }
  | { kind: "deny"; text: string }
  /** Nobody decided: the harness shows its own prompt, or denies with `text` where it has none. */
  | { kind: "undecided"; text: string }
  | { kind: "inform"; text: string }
  | { kind: "continue"; text: string }
  | { kind: "halt"; text: string };

/** What a harness writes down and tells no hook. */
export type Recorded =
  | ({ kind: "usage"; call: string } & Omit<EventOf<"usage">, "run" | "type" | "call">)
  | { kind: "words"; text: string }
  | { kind: "call"; call: string; tool: string; input: unknown }
  | { kind: "exit"; call: string; exitCode: number }
  | { kind: "window"; tokens: number }
  | { kind: "interrupt" }
  /** A row that a fork took over from another conversation. */
  | { kind: "copied" }
  | ({ kind: "failure" } & Failure);

export type Environment = Record<string, string | undefined>;

/** Translates between one harness's hooks and the words above. */
export interface Adapter {
  name: HarnessName;
  label: string;
  /** Its own prompt stays usable while a hook waits, so waiting locks nobody out. */
  showsPrompt: boolean;
  /** How a turn that has ended is begun again: by a hook that the harness leaves running, or by this command. */
  wake: "hook" | "never" | ((session: string, text: string) => string[]);
  /** How often in a row it lets a hook continue a turn. */
  mostContinuations?: number;
  /** It tells what a conversation has cost only when its process ends. */
  costAtExit?: true;
  /** For the receipt of a stop, where it is less than a clean halt. */
  stopNote?: string;
  isHeadless(harness: { env: Environment; args: string[]; hasTerminal: boolean }): boolean;
  scene(payload: Fields): Scene | null;
  /** Null for what Loopwatch has no use for. `gate`: hold calls that change things, though the harness would not ask. */
  happening(payload: Fields, options: { gate: boolean }): Happening | null;
  /** The hook's output, or null for none. */
  output(reaction: Reaction, payload: Fields, harness: { env: Environment; headless: boolean }): object | null;
  recorded(record: Fields): Recorded[];
}
