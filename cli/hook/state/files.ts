// The hook's files are a released format: a session that one version began goes on under the next.
// Add kinds and optional fields freely. Never rename or reshape one.
import type { Failure, FinishedCall, Prompt } from "@/lib/harnesses/shared/hooks/adapter";
import type { StatedReason } from "@/lib/harnesses/shared/hooks/commands";
import type { ReportedPlan } from "@/lib/harnesses/shared/plan";
import type { Directive } from "@/lib/protocol/directives";
import type { CallFacts, Outcome } from "@/lib/protocol/events";
import type { Connection } from "@/lib/sdk/config";
import { FileStore } from "./file-store";

export interface OpenCall {
  call: string;
  tool: string;
  /** A digest of the tool and its input. Some hooks give no id, and their call is found by this or by `subject`. */
  print: string;
  /** A digest of the command or file name in the input. */
  subject?: string;
  at: number;
  /** Its start was never reported, so the server does not know `call`. */
  unseen?: boolean;
  facts?: CallFacts;
}

/** The kinds of file in one run's folder, and what each holds. machine.ts says what writes and removes them. */
export interface RunFiles {
  // The session
  /** The process that has this conversation open. `folder` is where it began. */
  harness: { pid: number; headless: boolean; since: number; folder?: string };
  /** The repository whose project it reports to, or null for the machine's. binding.ts writes it, once. */
  binding: { repository: string | null; since: number };
  /** Outlasts the process, for `loopwatch resume`. `options` are those of its arguments that the next one should have. */
  conversation: { harness: string; folder: string; headless: boolean; options: string[] };
  /** The process of `loopwatch resume`, and the steer that it passes as the prompt until a hook has seen that. */
  resuming: { pid: number; steer?: string };
  /** One for each subagent: the key of its run. */
  child: string;

  // The turn
  /**
   * `ask`: a question that the listener should put to a person. `limit`: the usage limit that ended the turn.
   * `background`: the agent's own work will wake it.
   */
  phase: { is: "busy" | "idle" | "interrupted" | "finished"; ask?: Prompt; limit?: Failure; background?: true };
  /** One for each prompt that the agent has scheduled: a digest of its start. */
  scheduled: string;
  /** The harness has a model of its own decide its permission prompts. */
  reviewsItself: true;
  /** How the run last finished. */
  ending: { outcome: Outcome; summary?: string };
  /** The agent's latest message in this turn. */
  words: string;
  /** The model API's failure, if nothing has succeeded since. */
  failure: Failure;
  /** How many waits for a usage limit have passed since the model last replied. */
  limitWaits: number;
  /** Why the agent said it would stop. */
  reason: StatedReason;
  /** What Loopwatch last told the agent at the end of a turn, which some harnesses pass back as a prompt. */
  injected: string;
  /** How often in a row the hook has continued the turn, with no tool call between. */
  continuations: number;
  /** The run's count of tool calls when Keep going last sent it back. */
  sentBackAt: number;
  /** The process ids of the current listener and watcher. An earlier one exits when it sees another's here. */
  listener: number;
  watcher: number;

  // The work
  /** One for each worktree that the agent has been in. */
  worktree: { root: string };
  /** The latest snapshot. `hasChanges`: since the run began. */
  snapshot: { root: string; tree: string; hasChanges: boolean; hasChecks: boolean };
  /** The turn's last snapshot has been taken, or is being taken. */
  snapshotted: true;
  /** The checks that are running. They end when they no longer see their id here. */
  checking: { id: string; unattended: boolean };
  /** The latest checks. Those that `failed` are then `sent_back` to the agent, or a person is `asked`. */
  checked: { tree: string; status: "passed" | "broken" | "failed" | "sent_back" | "asked"; failures: string };
  /** How often failures have gone back to the agent since a pass or a person's message. */
  checkRetries: number;

  // One for each tool call
  /** The id that the transcript gave a call before its hook ran. */
  planned: { call: string; print: string };
  call: OpenCall;
  /** A result that was reported before its exit code was known. */
  unsettled: FinishedCall;
  /** A command that runs on after its call, by its task or else its call. It has an `exitCode` once that was reported. */
  background: FinishedCall;
  refused: true;
  /** A message for the agent, to go with the call's result. */
  tell: string;
  /** The request about the call. It has no id until the server has filed it. */
  asked: { request?: string; terminalOnly?: true };

  // One for each request
  /** A request to withdraw. */
  stale: { request: string; reason: string };

  // One for each directive
  /** A pause, resume or stop. */
  control: Pick<Directive, "id" | "kind" | "by" | "createdAt">;
  /** A steer, or one part of a long one, that a hook has passed on. */
  steered: true;
  /** A stop that a later prompt has ended. */
  lifted: true;

  /** What has been reported of the agent's to-do list. */
  plan: ReportedPlan;

  // The transcript
  /** How far it has been read. */
  read: { file: string; offset: number };
  /** The batch of each of the latest calls, and the one that the next call would join. */
  batches: { of: [call: string, batch: string][]; open?: string };
  /** It begins with a copy of another conversation. */
  forked: true;
  /** The context window's size, and the last step of its filling that was reported. */
  context: { window?: number; step: number };
}

export const runFiles = (key: string) => new FileStore<RunFiles>(`run ${key}`);

/** The run that a harness's process has open, for a harness that does not tell its tools, and digests of its variables. */
export const processFiles = (pid: number) =>
  new FileStore<{ run: string; variables: Record<string, string> }>(`process ${pid}`);

/** The directives that the drainer heard for a run, and the `since` of the harness that had it open. */
export const relayFiles = (key: string) =>
  new FileStore<{ heard: { since: number; directives: Directive[] } }>(`relay ${key}`);

/** The id of the process that keeps the machine awake for a run. */
export const awakeFiles = (key: string) => new FileStore<{ keeper: number }>(`awake ${key}`);

/** The tokens that a repository had until it went to another project, for the conversations that had begun. */
export const formerTokenFiles = (repository: string) =>
  new FileStore<{ token: { connection: Connection; project?: string; until: number } }>(`former ${repository}`);

/** The hook's last fault, for `doctor`. */
export const faultFiles = () => new FileStore<{ fault: { at: number; message: string } }>("faults");
