import type { EventRef } from "@/lib/core/log";
import type { CallFacts, CallStatus } from "@/lib/protocol/events";

/** A finished tool call, as the harness reported it. */
export interface ToolCall extends CallFacts {
  ref: EventRef;
  tool: string;
  input: unknown;
  output: unknown;
  ok: boolean | undefined;
  exitCode: number | undefined;
  durationMs: number | undefined;
  /** When its start was reported. */
  startedAt?: number;
  /** The run's folder, to which the paths in its label and its error are made relative. */
  folder?: string;
}

/** What a call does. */
export interface CallShape {
  kind: "read" | "edit" | "run" | "other";
  /** The shell command, if it is one. */
  command: string | null;
  /** The file that it reads or edits, if it names one. */
  path: string | null;
  /** One short line for a person: the command, or the tool and its main argument. */
  label: string;
  /** It sets out to change the work. A command may do so and run something too. */
  writes: boolean;
  searches: boolean;
  /** What a search looks for. */
  query: string | null;
  /** A thought, a to-do list or a message: about the work, and no part of it. */
  aside: boolean;
  /** What it does, without the details: "npm test", "grep", "edit". */
  action: string;
}

export interface Failure {
  /** Equal for two calls that failed in just the same way. */
  key: string;
  /** Equal for two errors that differ only in names, paths and numbers. */
  gist: string;
  /** The most telling line, as printed. Empty if nothing was. */
  line: string;
  /** The work was run and found wanting, as opposed to a call that was refused. */
  isCheck: boolean;
  /** The first failing test, and how many things fail, where the output tells. */
  test: string | null;
  count: number | null;
  /** Equal when the same tests fail and as many pass, whatever they print. */
  tests: string | null;
}

export interface Step extends CallShape {
  ref: EventRef;
  startedAt: number | null;
  tool: string;
  batch: string | null;
  /** It did not run to its end, so it neither passed nor failed. */
  status: CallStatus | null;
  /** The output as plain text, without terminal colours. */
  output: string;
  /** What the harness said of the call, from `ok` or `exitCode`; null if it said nothing. */
  reportedOk: boolean | null;
  /** By the harness's word, or read from the output. */
  failed: boolean;
  /** It changed the work, so that earlier checks no longer speak for it. */
  edited: boolean;
  /** Null for a success, and for a search that merely found nothing. */
  failure: Failure | null;
  /** Equal for two calls with the same tool and input. */
  callKey: string;
  /** Equal for two results that differ only in what drifts. */
  resultKey: string;
  /** The input as text, without the words that a model puts around it. */
  input: string;
  /** A search without a match, or a look at a file that is not there. */
  foundNothing: boolean;
  /** Tests ran and passed, and the command picked out no file. */
  passedSuite: boolean;
  /** It `sleeps` a good while, `polls` for news, or `probes` something that is not up yet. */
  waiting: "sleeps" | "polls" | "probes" | null;
  /** Too little was reported to tell it from another call of its tool. */
  opaque: boolean;
  /** It printed nothing. */
  silent: boolean;
}
