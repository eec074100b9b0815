import { and, eq, sql } from "drizzle-orm";
import { projects } from "@/db/schema/access";
import { runs } from "@/db/schema/runs";
import type { Insights, InsightsQuery } from "@/lib/protocol/insights";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { DAY_MS } from "@/lib/values/durations";
import { alarmsOf } from "./alarms";
import { bucketStarts, earlierStarts } from "./calendar";
import { causesOf } from "./causes";
import { checksOf } from "./checks";
import { headline } from "./headline";
import { reviewsOf } from "./reviews";
import { spendOf } from "./spend";
import { tasksOf } from "./tasks";
import { bucketsOf, spansOf, timeWithin } from "./time-spent";

/** Null when there is no such project. */
export async function readInsights(ctx: Context, query: InsightsQuery): Promise<Insights | null> {
  const { project, days, timeZone = Intl.DateTimeFormat().resolvedOptions().timeZone } = query;
  const chosen =
    project === undefined
      ? null
      : await ctx.db
          .select({ id: projects.id })
          .from(projects)
          .where(and(projectInScope(ctx, projects.id), eq(projects.name, project)));
  if (chosen?.length === 0) return null;
  const to = ctx.clock.date();
  const [only] = chosen ?? [];
  const where = only ? eq(runs.projectId, only.id) : sql`true`;
  const period = { from: new Date(to.getTime() - days * DAY_MS), to, where, projectId: only?.id };
  const unit = days === 1 ? "hour" : "day";
  const starts = bucketStarts(period.from.getTime(), to.getTime(), unit, timeZone);
  const spans = await spansOf(ctx, period);
  const time = timeWithin(spans);
  const { causes, longestWait } = await causesOf(ctx, spans);
  return {
    from: period.from.toISOString(),
    to: to.toISOString(),
    summary: headline(time, longestWait, days),
    time: time.totalMs > 0 ? time : null,
    timeZone,
    buckets: bucketsOf(spans, starts),
    spend: await spendOf(ctx, period, starts, earlierStarts(starts, days * DAY_MS, unit, timeZone)),
    causes,
    checks: await checksOf(ctx, period),
    tasks: await tasksOf(ctx, period),
    reviews: await reviewsOf(ctx, period),
    alarms: await alarmsOf(ctx, where),
  };
}
