import { z } from "zod";
import { IDLE_REASONS, OUTCOMES, runLimits } from "./events";
import { evidenceLink, timestamp } from "./fields";

export const RUN_STATES = ["finished", "waiting", "paused", "stuck", "idle", "working"] as const;
export const TRENDS = ["passing", "converging", "flat", "regressing", "oscillating", "unknown"] as const;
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
] as const;
export type RunStateName = (typeof RUN_STATES)[number];
export type Trend = (typeof TRENDS)[number];
export type Reason = (typeof REASONS)[number];

const maybeText = z.string().nullable();
const maybeNumber = z.number().nullable();

export const finding = z.object({
  id: z.string(),
  reason: z.enum(REASONS),
  level: z.enum(["stuck", "warning"]),
  open: z.boolean(),
  /** A plain sentence. Commands and names stand in backticks. */
  summary: z.string(),
  /** A few lines of the real output. */
  quote: maybeText,
  advice: z.string(),
  /** Which part of the set-up the advice is about. */
  layer: z.enum(["harness", "loop", "graph"]),
  /** A message that a person could send the agent. */
  suggestedSteer: maybeText,
  evidence: z.array(z.string()),
  raisedBy: maybeText,
  clearedBy: maybeText,
  dismissed: z.boolean(),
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
  passed: maybeNumber,
  failed: maybeNumber,
  skipped: maybeNumber,
  failing: z.array(z.string()),
  /** Against this check's result before. */
  fixed: z.array(z.string()),
  broke: z.array(z.string()),
  output: maybeText,
  durationMs: maybeNumber,
});
export type JudgedCheck = z.infer<typeof judgedCheck>;

export const verdict = z.object({
  /** The id of the event that it came from. */
  id: z.string(),
  at: timestamp,
  /** Counts the run's verdicts from 1. */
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
  level: maybeText,
  evidence: z.array(evidenceLink),
  /** Whether the run stood verified right after it. Absent if `derived`. */
  verified: z.boolean().optional(),
  /** `by` and `at` are null for a mark that came with an import. */
  markedWrong: z.object({ by: maybeText, note: z.string(), at: timestamp.nullable() }).optional(),
});
export type Verdict = z.infer<typeof verdict>;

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
  costUsd: maybeNumber,
});
export type Usage = z.infer<typeof usage>;

export const graph = z.object({
  nodes: z.array(
    z.object({
      name: z.string(),
      visits: z.number(),
      active: z.boolean(),
      ms: z.number(),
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
  title: z.string(),
  url: z.string(),
  state: z.enum(RUN_STATES),
  outcome: z.enum(OUTCOMES).nullable(),
  /** What `run.finished` said. */
  summary: maybeText,
  verified: z.boolean(),
  /** Why the run is verified or not, as a sentence. */
  verification: z.string(),
  eventCount: z.number(),
  toolCalls: z.number(),
  iteration: maybeNumber,
  progress,
  findings: z.array(finding),
  time: timeSpent,
  usage,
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
  branch: maybeText,
  commit: maybeText,
  /** The `url` that `run.started` gave. */
  externalUrl: maybeText,
  unattended: z.boolean(),
  /** The agent's latest message. */
  lastWords: maybeText,
  idle: z
    .object({ reason: z.enum(IDLE_REASONS), message: maybeText, since: timestamp, until: timestamp.nullable() })
    .nullable(),
  /** Tool calls that have started and not finished, oldest first. */
  openTools: z.array(z.object({ tool: z.string(), label: z.string(), since: timestamp })),
  startedAt: timestamp.nullable(),
  lastEventAt: timestamp.nullable(),
  lastHeardAt: timestamp.nullable(),
  finishedAt: timestamp.nullable(),
});
export type Run = z.infer<typeof run>;
