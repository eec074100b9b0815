import { and, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { projects } from "@/db/schema/access";
import { schedules } from "@/db/schema/schedules";
import { isId } from "@/db/sql";
import type { List } from "@/lib/protocol/fields";
import type { ProjectPage } from "@/lib/protocol/operations/insights";
import type { Schedule, ScheduleInput } from "@/lib/protocol/schedules";
import { recordAudit } from "@/lib/server/audit/record";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { transact } from "@/lib/server/context/transact";
import { CHANGED, changedIn } from "@/lib/server/platform/bus";
import { pageOf, readCursor } from "@/lib/server/platform/paging";
import { refusedField } from "@/lib/server/platform/problem";
import { slotAfter, timingFault } from "./slots";

function describe(row: typeof schedules.$inferSelect, project: string): Schedule {
  const { id, task, cron, timeZone, graceSeconds } = row;
  const [dueAt, lastMetAt] = [row.dueAt.toISOString(), row.lastMetAt?.toISOString() ?? null];
  return { id, project, task, cron, timeZone, graceSeconds, dueAt, lastMetAt };
}

export async function listSchedules(ctx: Context, { project, cursor, limit }: ProjectPage): Promise<List<Schedule>> {
  const after = readCursor(cursor, z.tuple([z.string(), z.uuid()]));
  const found = await ctx.db
    .select({ row: schedules, project: projects.name })
    .from(schedules)
    .innerJoin(projects, eq(projects.id, schedules.projectId))
    .where(
      and(
        projectInScope(ctx, schedules.projectId),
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

export function createSchedule(ctx: Context<Person>, input: ScheduleInput): Promise<Schedule> {
  const fault = timingFault(input, ctx.clock.date());
  if (fault) throw refusedField(422, "invalid_schedule", fault);
  const { project, ...timing } = input;
  return transact(ctx, "main", async (tx) => {
    const [found] = await tx.db
      .select({ id: projects.id })
      .from(projects)
      .where(and(projectInScope(tx, projects.id), eq(projects.name, project)));
    if (!found) {
      throw refusedField(404, "not_found", {
        field: "project",
        code: "unknown",
        message: `There is no project "${project}".`,
      });
    }
    const now = tx.clock.date();
    const { dueAt, judgeAt } = slotAfter(timing, now);
    const [row] = await tx.db
      .insert(schedules)
      .values({ ...timing, projectId: found.id, dueAt, judgeAt, createdAt: now, awakeSince: now, sweptAt: now })
      .onConflictDoNothing()
      .returning();
    if (!row) {
      const message = `"${input.task}" is already expected on this schedule.`;
      throw refusedField(409, "already_scheduled", { field: "task", code: "taken", message });
    }
    tx.announce(CHANGED);
    recordAudit(tx, { action: "schedule.created", actor: tx.caller, subject: row.id, detail: input });
    return describe(row, project);
  });
}

export async function deleteSchedule(ctx: Context<Person>, id: string): Promise<boolean> {
  if (!isId(id)) return false;
  return transact(ctx, "main", async (tx) => {
    const [row] = await tx.db
      .delete(schedules)
      .where(and(projectInScope(tx, schedules.projectId), eq(schedules.id, id)))
      .returning();
    if (!row) return false;
    tx.announce(changedIn(row.projectId));
    const detail = { task: row.task, cron: row.cron, timeZone: row.timeZone };
    recordAudit(tx, { action: "schedule.deleted", actor: tx.caller, subject: id, detail });
    return true;
  });
}
