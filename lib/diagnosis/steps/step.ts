import type { Moment } from "../signal";

/** A finished tool call, as the harness reported it. */
export interface ToolCall {
  moment: Moment;
  tool: string;
  input: unknown;
  output: unknown;
  ok: boolean | undefined;
  exitCode: number | undefined;
  durationMs: number | undefined;
}

/** What a call does, worked out from its shape. */
export interface CallShape {
  kind: "read" | "edit" | "run" | "other";
  /** The shell command, if it is one. */
  command: string | null;
  /** The file that it reads or edits, if it names one. */
  path: string | null;
  /** One short line for a person: the command, or the tool and its main argument. */
  label: string;
}

export interface Step extends CallShape {
  moment: Moment;
  tool: string;
  /** The output as plain text, without terminal colours. */
  output: string;
  /** What the harness said of the call, from `ok` or `exitCode`; null if it said nothing. */
  reportedOk: boolean | null;
  /** By the harness's word, or read from the output. */
  failed: boolean;
  /** It changed the work, so that earlier checks no longer speak for it. */
  edited: boolean;
}
