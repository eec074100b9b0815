import { and, eq, isNull, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { projects } from "@/db/schema/access";
import { lapses, schedules } from "@/db/schema/schedules";
import { isId } from "@/db/sql";
import type { List } from "@/lib/protocol/fields";
import type { ProjectPage } from "@/lib/protocol/operations/insights";
import type { Lapse } from "@/lib/protocol/schedules";
import { recordAudit } from "@/lib/server/audit/record";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { transact } from "@/lib/server/context/transact";
import { CHANGED } from "@/lib/server/platform/bus";
import { pageOf, readCursor } from "@/lib/server/platform/paging";

function sentenceOf({ kind, count, dueAt, runIds }: typeof lapses.$inferSelect, task: string, timeZone: string) {
  const clock = { hour: "2-digit", minute: "2-digit", timeZoneName: "short" } as const;
  const when = dueAt.toLocaleString("en-GB", { timeZone, day: "numeric", month: "short", ...clock });
  if (kind === "missed") {
    return `\`${task}\` ${count === 1 ? "did not start on" : `has missed ${count} starts in a row since`} ${when}.`;
  }
  if (count > 1) return `\`${task}\` has started more than once at ${count} scheduled times since ${when}.`;
  return `\`${task}\` started ${runIds.length === 2 ? "twice" : `${runIds.length} times`} on ${when}.`;
}

async function selectLapses(ctx: Context, where: SQL | undefined, limit: number): Promise<Lapse[]> {
  const found = await ctx.db
    .select({ row: lapses, task: schedules.task, timeZone: schedules.timeZone, project: projects.name })
    .from(lapses)
    .innerJoin(schedules, eq(schedules.id, lapses.scheduleId))
    .innerJoin(projects, eq(projects.id, schedules.projectId))
    .where(and(projectInScope(ctx, schedules.projectId), where))
    .orderBy(lapses.dueAt, lapses.id)
    .limit(limit);
  return found.map(({ row, task, timeZone, project }) => ({
    id: row.id,
    scheduleId: row.scheduleId,
    project,
    task,
    kind: row.kind,
    summary: sentenceOf(row, task, timeZone),
    dueAt: row.dueAt.toISOString(),
    count: row.count,
    runIds: row.runIds,
    open: !row.clearedAt && !row.dismissedAt,
  }));
}

/** For an outbox row of kind `schedule`, whose subject is this id. `summary` is its sentence. */
export async function getLapse(ctx: Context, id: string): Promise<Lapse | null> {
  return (isId(id) && (await selectLapses(ctx, eq(lapses.id, id), 1))[0]) || null;
}

export async function listOpenLapses(ctx: Context, { project, cursor, limit }: ProjectPage): Promise<List<Lapse>> {
  const after = readCursor(cursor, z.tuple([z.iso.datetime(), z.uuid()]));
  const where = and(
    isNull(lapses.clearedAt),
    isNull(lapses.dismissedAt),
    project === undefined ? undefined : eq(projects.name, project),
    after ? sql`(${lapses.dueAt}, ${lapses.id}) > (${after[0]}::timestamptz, ${after[1]}::uuid)` : undefined,
  );
  const found = await selectLapses(ctx, where, limit + 1);
  return pageOf(found, limit, { item: (lapse) => lapse, cursor: (lapse) => [lapse.dueAt, lapse.id] });
}

/** The dismissal holds until a good start ends the streak. */
export async function dismissLapse(ctx: Context<Person>, id: string): Promise<Lapse | null> {
  if (!isId(id)) return null;
  return transact(ctx, "decisions", async (tx) => {
    if (!(await getLapse(tx, id))) return null;
    const [dismissed] = await tx.db
      .update(lapses)
      .set({ dismissedAt: tx.clock.date() })
      .where(and(eq(lapses.id, id), isNull(lapses.dismissedAt)))
      .returning();
    const lapse = await getLapse(tx, id);
    if (dismissed && lapse) {
      tx.announce(CHANGED);
      const detail = { project: lapse.project, summary: lapse.summary };
      recordAudit(tx, { action: "lapse.dismissed", actor: tx.caller, subject: id, detail });
    }
    return lapse;
  });
}
