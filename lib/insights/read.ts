import { eq, inArray } from "drizzle-orm";
import { db } from "@/db/database";
import { projects } from "@/db/schema/access";
import { runs } from "@/db/schema/runs";
import type { Insights, InsightsQuery } from "@/lib/protocol/insights";
import { causesOf } from "./causes";
import { checksOf } from "./checks";
import { headline } from "./headline";
import { tasksOf } from "./tasks";
import { bucketsOf, spansOf, timeWithin } from "./time-spent";

/** Null when there is no such project. */
export async function readInsights({ project, days }: InsightsQuery): Promise<Insights | null> {
  const chosen =
    project === undefined
      ? null
      : await db().select({ id: projects.id }).from(projects).where(eq(projects.name, project));
  if (chosen?.length === 0) return null;
  const to = new Date();
  const where = chosen
    ? inArray(
        runs.projectId,
        chosen.map(({ id }) => id),
      )
    : undefined;
  const period = { from: new Date(to.getTime() - days * 86_400_000), to, where };
  const spans = await spansOf(period);
  const time = timeWithin(spans);
  const { causes, longestWait } = await causesOf(spans);
  return {
    from: period.from.toISOString(),
    to: to.toISOString(),
    summary: headline(time, longestWait, days),
    time: time.totalMs > 0 ? time : null,
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    buckets: bucketsOf(spans, period, days === 1 ? "hour" : "day"),
    causes,
    checks: await checksOf(period),
    tasks: await tasksOf(period),
  };
}
