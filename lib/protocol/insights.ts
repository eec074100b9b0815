import { z } from "zod";
import { timestamp } from "./fields";
import { timeSpent } from "./runs";

const maybeNumber = z.number().nullable();

export const insightsQuery = z.object({
  project: z.string().optional(),
  days: z.coerce.number().int().min(1).max(90).default(7),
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
  /** A request from which to draft a rule, when one could win this time back. */
  draftFrom: z.string().nullable(),
  /** The name of the rule that answers it now. */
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
  /** Runs that reported a cost. */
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

export const insights = z.object({
  from: timestamp,
  to: timestamp,
  summary: z.string(),
  /** Null when no run spent any time in the period. */
  time: timeSpent.nullable(),
  /** The server's, in which `buckets` are whole days or hours. */
  timeZone: z.string(),
  buckets: z.array(z.object({ from: timestamp, time: timeSpent })),
  causes: z.array(cause),
  checks: z.array(checkHealth),
  tasks: z.array(taskComparison),
});
export type Insights = z.infer<typeof insights>;

/** Like `formatDuration`, but never in days: many agents can spend 300 h in one. */
export function formatHours(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  if (ms < 59_500) return `${Math.round(ms / 1000)} s`;
  if (minutes < 60) return `${minutes} min`;
  if (minutes >= 600 || minutes % 60 === 0) return `${Math.round(minutes / 60).toLocaleString("en-US")} h`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
