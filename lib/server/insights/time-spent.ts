import type { SQL } from "drizzle-orm";
import type { TimePart } from "@/lib/core/state/time";
import { newTimeMemory, totalTime } from "@/lib/core/state/time";
import type { TimeSpent } from "@/lib/protocol/runs";
import type { Context } from "@/lib/server/context/context";
import { type RunSpan, timeSpansBetween } from "@/lib/server/runs/time-spans";
import { groupBy } from "@/lib/values/group-by";
import { ancestryOf } from "./ancestry";
import { removeOverlaps } from "./remove-overlaps";

export interface Period {
  from: Date;
  to: Date;
  /** Chooses among `runs`: those of one project, or of all that the caller may see. */
  where: SQL;
  /** That one project. */
  projectId?: string;
}

/** Which part counts where runs of one family overlap: a child's loop outranks its parent's work, and any work outranks an idle child. */
const PRECEDENCE: TimePart[] = ["loopingMs", "blockedMs", "workingMs", "waitingMs", "idleMs", "unknownMs"];
const rankOf = ({ part, cause }: RunSpan) => (cause === "request" ? -1 : PRECEDENCE.indexOf(part));

/** The period's time, in which a run and all its descendants have one clock between them. */
export async function spansOf(ctx: Context, { from, to, where }: Period): Promise<RunSpan[]> {
  const spans = await timeSpansBetween(ctx, from, to, where);
  const ancestry = await ancestryOf(
    ctx,
    spans.map(({ runId }) => runId),
  );
  const ranked = spans.map((span) => ({ ...span, rank: rankOf(span) }));
  return [...groupBy(ranked, ({ runId }) => ancestry.get(runId)?.at(-1) ?? runId).values()].flatMap(removeOverlaps);
}

export function timeWithin(spans: RunSpan[], from = -Infinity, to = Infinity): TimeSpent {
  const { parts } = newTimeMemory();
  for (const span of spans) parts[span.part] += Math.max(0, Math.min(to, span.to) - Math.max(from, span.from));
  return totalTime(parts);
}

/** The time from each start to the next. */
export function bucketsOf(spans: RunSpan[], starts: number[]) {
  return starts.map((from, index) => ({
    from: new Date(from).toISOString(),
    time: timeWithin(spans, from, starts[index + 1]),
  }));
}
