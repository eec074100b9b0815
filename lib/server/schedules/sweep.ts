import { and, eq, inArray, isNull, lte, or, sql } from "drizzle-orm";
import { lapses, schedules } from "@/db/schema/schedules";
import { anyRow } from "@/db/sql";
import type { Lapse } from "@/lib/protocol/schedules";
import type { Server } from "@/lib/server/context/caller";
import type { ServerContext, Tx } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { addNotices } from "@/lib/server/outbox/outbox";
import { changedIn } from "@/lib/server/platform/bus";
import { slotAfter, slotAt } from "./slots";
import { startsSince, withoutRetried } from "./starts";

type ScheduleRow = typeof schedules.$inferSelect;

/** With no sweep for this long, no server was listening, and a run that started could not say so. */
const DOWNTIME_MS = 20_000;

const uncleared = (schedule: ScheduleRow, kind: Lapse["kind"]) =>
  and(eq(lapses.scheduleId, schedule.id), eq(lapses.kind, kind), isNull(lapses.clearedAt));

/** Only the first lapse of a streak notifies anyone. */
async function raise(tx: Tx<Server>, schedule: ScheduleRow, kind: Lapse["kind"], runIds: string[]): Promise<void> {
  const { dueAt } = schedule;
  const latest = { lastDueAt: dueAt, runIds };
  const [streak] = await tx.db
    .update(lapses)
    .set({ ...latest, count: sql`${lapses.count} + 1` })
    .where(uncleared(schedule, kind))
    .returning();
  if (streak) return;
  const [raised] = await tx.db
    .insert(lapses)
    .values({ scheduleId: schedule.id, kind, dueAt, ...latest })
    .returning();
  if (raised) await addNotices(tx, [{ projectId: schedule.projectId, kind: "schedule", subject: raised.id }]);
}

async function judgeStart(tx: Tx<Server>, schedule: ScheduleRow, now: Date): Promise<void> {
  const slot = slotAt(schedule, schedule.dueAt);
  const starts = await startsSince(tx, schedule, slot.opensAt);
  const onTime = withoutRetried(starts.filter(({ at }) => at < slot.judgeAt.getTime()));
  const listened = schedule.awakeSince <= schedule.dueAt;
  if (starts.length === 0 && listened) await raise(tx, schedule, "missed", []);
  if (onTime.length > 1)
    await raise(
      tx,
      schedule,
      "doubled",
      onTime.map(({ runId }) => runId),
    );
  if (onTime.length === 1) await tx.db.update(lapses).set({ clearedAt: now }).where(uncleared(schedule, "doubled"));

  // Starts that fell into downtime are passed over.
  const { dueAt, judgeAt } = slotAfter(schedule, listened ? schedule.dueAt : schedule.awakeSince);
  const lastMetAt = starts.length > 0 ? schedule.dueAt : schedule.lastMetAt;
  await tx.db.update(schedules).set({ dueAt, judgeAt, lastMetAt }).where(eq(schedules.id, schedule.id));
  tx.announce(changedIn(schedule.projectId));
}

/** A miss is over once the task starts, however late, or its spooled start arrives. */
async function clearMiss(tx: Tx<Server>, schedule: ScheduleRow, now: Date): Promise<void> {
  const [miss] = await tx.db.select().from(lapses).where(uncleared(schedule, "missed"));
  if (!miss || (await startsSince(tx, schedule, slotAt(schedule, miss.lastDueAt).opensAt)).length === 0) return;
  await tx.db.update(lapses).set({ clearedAt: now }).where(eq(lapses.id, miss.id));
  tx.announce(changedIn(schedule.projectId));
}

export async function sweepSchedules(ctx: ServerContext): Promise<void> {
  const now = ctx.clock.date();
  const at = sql`${now.toISOString()}::timestamptz`;
  const wasDown = lte(schedules.sweptAt, new Date(now.getTime() - DOWNTIME_MS));
  const lockable = ctx.db.select({ id: schedules.id }).from(schedules).for("no key update", { skipLocked: true });
  await ctx.db
    .update(schedules)
    .set({ sweptAt: now, awakeSince: sql`case when ${wasDown} then ${at} else ${schedules.awakeSince} end` })
    .where(inArray(schedules.id, lockable));

  const missing = ctx.db
    .select({ id: lapses.scheduleId })
    .from(lapses)
    .where(and(eq(lapses.kind, "missed"), isNull(lapses.clearedAt)));
  const due = or(lte(schedules.judgeAt, now), inArray(schedules.id, missing));
  for (const { id } of await ctx.db.select({ id: schedules.id }).from(schedules).where(due)) {
    await transact(ctx, "main", async (tx) => {
      const [schedule] = await tx.db.select().from(schedules).where(eq(schedules.id, id)).for("no key update");
      if (!schedule) return;
      await clearMiss(tx, schedule, now);
      if (schedule.judgeAt <= now) await judgeStart(tx, schedule, now);
    });
  }
}

export const anySchedule = () => anyRow(schedules);
