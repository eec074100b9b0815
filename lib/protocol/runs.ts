import { z } from "zod";
import { changeCounts } from "./changes";
import { IDLE_REASONS, ITEM_STATES, OUTCOMES, runLimits } from "./events";
import { evidenceLink, personName, timestamp } from "./fields";

import { review } from "./reviews";

export const RUN_STATES = ["finished", "waiting", "paused", "stuck", "idle", "working"] as const;
export const TRENDS = ["passing", "converging", "flat", "regressing", "oscillating", "unknown"] as const;
export const CHECK_STATUSES = ["none", "passing", "failing", "unknown"] as const;
export const LOOP_HARNESS = "loopwatch loop";
/** What `verification` says of tests that passed by their exit code alone. */
export const NO_TEST_COUNT = "no count of tests";
export const REASONS = [
  "repeating",
  "cycling",
  "same_error",
  "same_failure",
  "edit_churn",
  "fruitless",
  "no_progress",
  "empty_pass",
  "tests_dropped",
  "unverified_claim",
  "broken_environment",
  "check_bypassed",
  "bouncing",
  "silent",
  "tool_hung",
  "stopped_without_reason",
  "resource_down",
  "over_limit",
  "checks_weakened",
  "flaky_check",
] as const;
export type RunStateName = (typeof RUN_STATES)[number];
export type Trend = (typeof TRENDS)[number];
export type CheckStatus = (typeof CHECK_STATUSES)[number];
export type Reason = (typeof REASONS)[number];

const maybeText = z.string().nullable();
const maybeNumber = z.number().nullable();

/** Lines of one file's diff. `number` is in the old file for a removed line, else in the new one; null if unknown. */
export const quotedLines = z.object({
  path: z.string(),
  /** Empty if the file was listed by name only. */
  quoted: z.array(z.object({ kind: z.enum(["removed", "added", "context"]), number: maybeNumber, text: z.string() })),
});
export type QuotedLines = z.infer<typeof quotedLines>;

export const finding = z.object({
  id: z.string(),
  reason: z.enum(REASONS),
  level: z.enum(["stuck", "warning"]),
  open: z.boolean(),
  /** A plain sentence. Commands and names stand in backticks. */
  summary: z.string(),
  /** A few lines of the real output. */
  quote: maybeText,
  /** For `checks_weakened`: the lines that did it. `quote` has the same as text. */
  lines: quotedLines.optional(),
  advice: z.string(),
  /** Which part of the set-up the advice is about. */
  layer: z.enum(["harness", "loop", "graph"]),
  /** A message that a person could send the agent. */
  suggestedSteer: maybeText,
  /** The nodes of the graph that it is about, if it is about any. */
  nodes: z.array(z.string()).optional(),
  evidence: z.array(z.string()),
  raisedBy: maybeText,
  clearedBy: maybeText,
  dismissed: z.boolean(),
  /** It would be `stuck`, but its project has turned this reason down to a warning. */
  turnedDown: z.boolean().optional(),
  /** When the trouble began, which is before it was raised. */
  since: timestamp,
  raisedAt: timestamp,
  clearedAt: timestamp.nullable(),
  /** Time and money spent since the trouble began. */
  spentMs: z.number(),
  spentUsd: maybeNumber,
});
export type Finding = z.infer<typeof finding>;

export const progress = z.object({
  /** Where its checks were last seen to stand, whoever ran them, its subagents included. */
  status: z.enum(CHECK_STATUSES),
  trend: z.enum(TRENDS),
  summary: z.string(),
  /** The latest values behind the trend, oldest first: failures per round, or a metric. */
  series: z.array(z.number()),
  /** What `series` measures, such as "Failures" or a metric's name. */
  seriesLabel: maybeText,
});
export type Progress = z.infer<typeof progress>;

export const judgedCheck = z.object({
  name: z.string(),
  ok: z.boolean(),
  /** It passed without checking anything: no tests ran, or all were skipped. */
  empty: z.boolean(),
  /** It runs tests and passed, but gave no count of them. */
  uncounted: z.boolean().optional(),
  passed: maybeNumber,
  failed: maybeNumber,
  skipped: maybeNumber,
  /** How many of `passed` passed only on a retry. Absent for none. */
  flaky: z.number().optional(),
  failing: z.array(z.string()),
  /** Against this check's result before. */
  fixed: z.array(z.string()),
  broke: z.array(z.string()),
  /** How many more tests it has than in its first result, skipped ones included. Negative for fewer; absent for none. */
  newTests: z.number().optional(),
  output: maybeText,
  durationMs: maybeNumber,
});
export type JudgedCheck = z.infer<typeof judgedCheck>;

export const verdict = z.object({
  /** The id of the event that it came from. */
  id: z.string(),
  at: timestamp,
  /** Counts from 1. Verdicts in a row that judge different checks of the same work share a round. */
  round: z.number(),
  ok: z.boolean(),
  checks: z.array(judgedCheck),
  failures: z.array(z.object({ name: z.string(), output: maybeText })),
  judge: maybeText,
  /** Read from a step that the agent ran itself, not reported as a verdict. */
  derived: z.boolean(),
  /** The judge is the agent that did the work. */
  byMaker: z.boolean(),
  node: maybeText,
  subject: maybeText,
  commit: maybeText,
  /** The snapshot that it judged. */
  tree: z.string().optional(),
  level: maybeText,
  /** It passed, but below the project's `minimumLevel`. */
  belowMinimum: z.boolean().optional(),
  /** Checks of its subject that it left out, and that failed before. */
  stillFailing: z.array(z.string()).optional(),
  evidence: z.array(evidenceLink),
  /** Whether the run stood verified right after it. Absent if `derived`. */
  verified: z.boolean().optional(),
  /** `by` and `at` are null for a mark that came with an import. */
  markedWrong: z.object({ by: maybeText, note: z.string(), at: timestamp.nullable() }).optional(),
});
export type Verdict = z.infer<typeof verdict>;

/** A step of the agent's plan, as its `item` events leave it. */
export const planItem = z.object({
  item: z.string(),
  state: z.enum(ITEM_STATES),
  title: maybeText,
  note: maybeText,
  evidence: z.array(evidenceLink),
  updatedAt: timestamp,
});
export type PlanItem = z.infer<typeof planItem>;

export const timeSpent = z.object({
  totalMs: z.number(),
  workingMs: z.number(),
  loopingMs: z.number(),
  waitingMs: z.number(),
  idleMs: z.number(),
  blockedMs: z.number(),
  unknownMs: z.number(),
});
export type TimeSpent = z.infer<typeof timeSpent>;

export const usage = z.object({
  inputTokens: maybeNumber,
  outputTokens: maybeNumber,
  cacheReadTokens: maybeNumber,
  cacheWriteTokens: maybeNumber,
  /** As reported. */
  costUsd: maybeNumber,
  /** All of its tokens at list prices. Null if any of them is of a model with no price. */
  estimatedCostUsd: maybeNumber,
});
export type Usage = z.infer<typeof usage>;

export const cost = z.object({
  /** What was reported, plus an estimate for the tokens that no reported cost stands for. */
  usd: maybeNumber,
  /** `usd` has an estimate in it. */
  estimated: z.boolean(),
  /** `usd` leaves out tokens that have no price. */
  partial: z.boolean(),
  unpricedModels: z.array(z.string()),
});
export type Cost = z.infer<typeof cost>;

export const graph = z.object({
  nodes: z.array(
    z.object({
      name: z.string(),
      visits: z.number(),
      active: z.boolean(),
      ms: z.number(),
      /** When it last became active, and when that ended. */
      enteredAt: timestamp.optional(),
      leftAt: timestamp.optional(),
      /** What its last `node.finished` said, and its last verdict. */
      ok: z.boolean().nullable(),
      verdictOk: z.boolean().nullable(),
    }),
  ),
  /** `count` is 0 for an edge that was declared and never taken. */
  edges: z.array(z.object({ from: z.string(), to: z.string(), count: z.number() })),
});
export type Graph = z.infer<typeof graph>;

export const run = z.object({
  id: z.string(),
  key: z.string(),
  project: z.string(),
  /** Its parent's owner, or else its machine's, or else its token's. */
  owner: personName.nullable(),
  title: z.string(),
  url: z.string(),
  state: z.enum(RUN_STATES),
  outcome: z.enum(OUTCOMES).nullable(),
  /** What `run.finished` said. */
  summary: maybeText,
  verified: z.boolean(),
  /** Why the run is verified or not, as a sentence. */
  verification: z.string(),
  /** A person said "This was stuck". It changes nothing else about the run. */
  markedStuck: z.object({ by: z.string(), at: timestamp }).optional(),
  eventCount: z.number(),
  toolCalls: z.number(),
  iteration: maybeNumber,
  progress,
  /** Of the latest snapshot, against the run's start. */
  changes: changeCounts.nullable(),
  /** A step since a pass looked like an edit. Even a snapshot of an unchanged tree would settle whether it was. */
  wantsSnapshot: z.boolean().optional(),
  review,
  /** The agent's own word on its plan, without dropped items. It verifies nothing. */
  plan: z.object({ done: z.number(), total: z.number(), blocked: z.number() }).nullable(),
  /** The title of the item that it is doing. */
  currentItem: z.string().optional(),
  /** Since when Loopwatch's checks have been running. */
  checkingSince: timestamp.optional(),
  /** The keys of other runs that have worked in the same worktree. */
  sharedWith: z.array(z.string()).optional(),
  suggestedCheck: z.object({ name: z.string(), command: z.string() }).optional(),
  findings: z.array(finding),
  time: timeSpent,
  usage,
  cost,
  /** Those in force: the tighter of a person's and the reported ones. */
  limits: runLimits,
  graph: graph.nullable(),
  blindSpots: z.array(z.string()),
  /** The parent's key, and its id. */
  parent: maybeText,
  parentId: maybeText,
  goal: maybeText,
  task: maybeText,
  harness: maybeText,
  model: maybeText,
  host: maybeText,
  repo: maybeText,
  folder: z.string().optional(),
  branch: maybeText,
  commit: maybeText,
  /** The `url` that `run.started` gave. */
  externalUrl: maybeText,
  /** Each of these four is there only if `run.started` gave it, itself or in `ci`. */
  jobUrl: z.string().optional(),
  commitUrl: z.string().optional(),
  pullRequestUrl: z.string().optional(),
  startedBy: z.string().optional(),
  unattended: z.boolean(),
  /** The agent's latest message. */
  lastWords: maybeText,
  idle: z
    .object({
      reason: z.enum(IDLE_REASONS),
      message: maybeText,
      since: timestamp,
      until: timestamp.nullable(),
      exited: z.boolean().optional(),
      retries: z.boolean().optional(),
      background: z.boolean().optional(),
    })
    .nullable(),
  /** Tool calls that are running, oldest first. An import has none: what its file left open has ended. */
  openTools: z.array(
    z.object({
      tool: z.string(),
      label: z.string(),
      since: timestamp,
      call: z.string().optional(),
      node: z.string().optional(),
    }),
  ),
  /** It came from a file without times. Its dates only give it a place in lists, and it has spent no `time`. */
  undated: z.boolean().optional(),
  startedAt: timestamp.nullable(),
  lastEventAt: timestamp.nullable(),
  lastHeardAt: timestamp.nullable(),
  finishedAt: timestamp.nullable(),
});
export type Run = z.infer<typeof run>;
