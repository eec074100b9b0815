import { z } from "zod";
import { timestamp, timeZone } from "./fields";
import { REASONS, timeSpent } from "./runs";
import { spend } from "./spend";

const maybeNumber = z.number().nullable();

export const insightsQuery = z.object({
  project: z.string().optional(),
  days: z.coerce.number().int().min(1).max(90).default(7),
  /** In which days and hours are counted. The server's, unless given. */
  timeZone: timeZone.optional(),
});
export type InsightsQuery = z.infer<typeof insightsQuery>;

/** One reason for which time was lost. */
export const cause = z.object({
  project: z.string(),
  part: z.enum(["waitingMs", "loopingMs", "blockedMs"]),
  /** Completes "that was …". Commands and paths stand in backticks. */
  label: z.string(),
  ms: z.number(),
  runs: z.number(),
  /** The run that lost most to it. */
  worstRunId: z.string(),
  requests: z.number(),
  approved: z.number(),
  rejected: z.number(),
  /** Requests of this kind that are waiting now. */
  pending: z.number(),
  /** A request from which to draft a rule, when one could win this time back. */
  draftFrom: z.string().nullable(),
  /** The name of the rule that would answer each of its requests now, or of those that would together, joined with ` + `. Null while any still waits. */
  rule: z.string().nullable(),
});
export type Cause = z.infer<typeof cause>;

export const checkHealth = z.object({
  project: z.string(),
  name: z.string(),
  results: z.number(),
  runs: z.number(),
  /** Passes that checked something. */
  passed: z.number(),
  failed: z.number(),
  passRate: maybeNumber,
  medianMs: maybeNumber,
  flags: z.array(
    z.object({
      kind: z.enum(["never_passed", "never_failed", "flips", "bypassed"]),
      summary: z.string(),
      runId: z.string(),
    }),
  ),
});
export type CheckHealth = z.infer<typeof checkHealth>;

export const modelRecord = z.object({
  model: z.string().nullable(),
  runs: z.number(),
  /** Runs with a reported verdict. Of the others, nobody knows whether the work was good. */
  judged: z.number(),
  verified: z.number(),
  verifiedRate: maybeNumber,
  medianRounds: maybeNumber,
  medianCostUsd: maybeNumber,
  /** Some of the costs are estimates. */
  costIsEstimated: z.boolean(),
  /** Runs whose whole cost was reported or could be estimated. */
  costed: z.number(),
  /** Time spent working or looping. A person's slowness is not the model's. */
  medianMs: maybeNumber,
});
export type ModelRecord = z.infer<typeof modelRecord>;

export const taskComparison = z.object({
  project: z.string(),
  task: z.string(),
  /** The leader first, then by name. */
  models: z.array(modelRecord),
  leader: z.string().nullable(),
  summary: z.string(),
});
export type TaskComparison = z.infer<typeof taskComparison>;

/** How the work of one model fared in the period's reviews. */
export const reviewRecord = z.object({
  model: z.string().nullable(),
  accepted: z.number(),
  sentBack: z.number(),
  /** From being ready to being reviewed. */
  medianWaitMs: maybeNumber,
});
export type ReviewRecord = z.infer<typeof reviewRecord>;

/** What people said of one kind of alarm. Each number counts runs, and the rest of `raised` were not marked. */
export const alarmRecord = z.object({
  reason: z.enum(REASONS),
  raised: z.number(),
  /** The run was marked "This was stuck" after the alarm. */
  right: z.number(),
  /** Each such alarm in the run was dismissed as "Not stuck". */
  wrong: z.number(),
});
export type AlarmRecord = z.infer<typeof alarmRecord>;

export const insights = z.object({
  from: timestamp,
  to: timestamp,
  summary: z.string(),
  /** Null when no run spent any time in the period. */
  time: timeSpent.nullable(),
  /** The zone in which `buckets` are whole days or hours. */
  timeZone: z.string(),
  buckets: z.array(z.object({ from: timestamp, time: timeSpent })),
  /** Null when no tokens or cost were reported in this period or the one before. */
  spend: spend.nullable(),
  causes: z.array(cause),
  checks: z.array(checkHealth),
  tasks: z.array(taskComparison),
  reviews: z.array(reviewRecord),
  /** Of all kept runs, whatever the period. `missed` counts those marked as stuck with no alarm that stands. */
  alarms: z.object({ kinds: z.array(alarmRecord), missed: z.number() }),
});
export type Insights = z.infer<typeof insights>;
