import { and, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/database";
import { projects } from "@/db/schema/access";
import { schedules } from "@/db/schema/schedules";
import { isId } from "@/db/sql";
import { transact } from "@/db/transact";
import { CHANGED } from "@/db/wake";
import type { Person } from "@/lib/access/caller";
import { recordAudit } from "@/lib/audit/record";
import { pageOf, readCursor } from "@/lib/http/paging";
import { Refusal } from "@/lib/http/problem";
import type { List } from "@/lib/protocol/fields";
import type { ProjectPage } from "@/lib/protocol/operations/insights";
import type { Schedule, ScheduleInput } from "@/lib/protocol/schedules";
import { slotAfter, timingFault } from "./slots";

function describe(row: typeof schedules.$inferSelect, project: string): Schedule {
  const { id, task, cron, timeZone, graceSeconds } = row;
  const [dueAt, lastMetAt] = [row.dueAt.toISOString(), row.lastMetAt?.toISOString() ?? null];
  return { id, project, task, cron, timeZone, graceSeconds, dueAt, lastMetAt };
}

export async function listSchedules({ project, cursor, limit }: ProjectPage): Promise<List<Schedule>> {
  const after = readCursor(cursor, z.tuple([z.string(), z.uuid()]));
  const found = await db()
    .select({ row: schedules, project: projects.name })
    .from(schedules)
    .innerJoin(projects, eq(projects.id, schedules.projectId))
    .where(
      and(
        project === undefined ? undefined : eq(projects.name, project),
        after ? sql`(${schedules.task}, ${schedules.id}) > (${after[0]}, ${after[1]}::uuid)` : undefined,
      ),
    )
    .orderBy(schedules.task, schedules.id)
    .limit(limit + 1);
  return pageOf(found, limit, {
    item: (one) => describe(one.row, one.project),
    cursor: ({ row }) => [row.task, row.id],
  });
}

export function createSchedule(owner: Person, input: ScheduleInput): Promise<Schedule> {
  const fault = timingFault(input);
  if (fault) throw new Refusal(422, "invalid_schedule", fault);
  const { project, ...timing } = input;
  return transact("main", async (tx) => {
    const [found] = await tx.select({ id: projects.id }).from(projects).where(eq(projects.name, project));
    if (!found) throw new Refusal(404, "not_found", `There is no project "${project}".`);
    const now = new Date();
    const { dueAt, judgeAt } = slotAfter(timing, now);
    const [row] = await tx
      .insert(schedules)
      .values({ ...timing, projectId: found.id, dueAt, judgeAt, createdAt: now, awakeSince: now, sweptAt: now })
      .onConflictDoNothing()
      .returning();
    if (!row) throw new Refusal(409, "already_scheduled", `"${input.task}" is already expected on this schedule.`);
    tx.announce(CHANGED);
    await recordAudit(tx, { action: "schedule.created", actor: owner, subject: row.id, detail: input });
    return describe(row, project);
  });
}

export async function deleteSchedule(owner: Person, id: string): Promise<boolean> {
  if (!isId(id)) return false;
  return transact("main", async (tx) => {
    const [row] = await tx.delete(schedules).where(eq(schedules.id, id)).returning();
    if (!row) return false;
    tx.announce(CHANGED);
    const detail = { task: row.task, cron: row.cron, timeZone: row.timeZone };
    await recordAudit(tx, { action: "schedule.deleted", actor: owner, subject: id, detail });
    return true;
  });
}
