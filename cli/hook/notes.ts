import type { Failure, Prompt, ToolCall, ToolResult } from "@/lib/harnesses/hooks/adapter";
import type { StatedReason } from "@/lib/harnesses/hooks/commands";
import type { Directive } from "@/lib/protocol/directives";
import type { Outcome } from "@/lib/protocol/events";
import { Memory } from "./memory";

export interface OpenCall {
  call: string;
  tool: string;
  /** Digests of its input, and of the command or file name in it: some hooks name a call only by these. */
  print: string;
  subject?: string;
  at: number;
  /** Its start was never reported, and `call` is made up. */
  unseen?: boolean;
}

/** All that the hook remembers about one run. A note with an id is kept once for each call, request or directive. */
export interface RunNotes {
  /** The process that has this conversation open. */
  harness: { pid: number; headless: boolean; since: number };
  /** `ask`: a question that the listener should put to a person. */
  phase: { is: "busy" | "idle" | "interrupted" | "finished"; ask?: Prompt };
  /** How the run last finished. */
  ending: { outcome: Outcome; summary?: string };
  /** How far the transcript has been read. */
  read: { file: string; offset: number };
  forked: true;
  context: { window?: number; step: number };
  words: string;
  failure: Failure;
  reason: StatedReason;
  /** What Loopwatch last told the agent at the end of a turn, which some harnesses pass back as a prompt. */
  injected: string;
  continuations: number;
  /** The run's count of tool calls when Keep going last sent it back. */
  sentBackAt: number;
  /** The process ids of the one listener and the one watcher that count. */
  listener: number;
  watcher: number;

  /** By call. */
  call: OpenCall;
  asked: { request?: string };
  tell: string;
  refused: true;
  /** By call: a result that was reported before its exit code was known. */
  unsettled: ToolCall & ToolResult;
  /** By call: the id that the transcript gave a call before its hook ran. */
  planned: { call: string; print: string };
  /** By request: one that is no longer needed, until the server has been told. */
  stale: { request: string; reason: string };
  /** By subagent: the key of its run. */
  child: string;
  /** By directive. */
  control: Pick<Directive, "id" | "kind" | "by" | "createdAt">;
  steered: true;
}

export const runMemory = (key: string) => new Memory<RunNotes>(`run ${key}`);

/** The run that a harness's process has open, for a harness that does not tell its tools. */
export const processMemory = (pid: number) => new Memory<{ run: string }>(`process ${pid}`);

/** The hook's last fault, for `doctor`. */
export const faultMemory = () => new Memory<{ fault: { at: number; message: string } }>("faults");
