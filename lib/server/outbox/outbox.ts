// What people should hear about. A notice is written in the transaction of its cause, and `notify` takes it from here.

import { and, gt, inArray, isNull, lt, ne, type SQL, sql } from "drizzle-orm";
import { outbox } from "@/db/schema/outbox";
import { amongIds } from "@/db/sql";
import type { ServerContext, Tx } from "@/lib/server/context/context";

export type Notice = Omit<typeof outbox.$inferInsert, "id" | "handledAt">;

export async function addNotices(tx: Tx, notices: Notice[]): Promise<void> {
  if (notices.length === 0) return;
  await tx.db.insert(outbox).values(notices.map((notice) => ({ createdAt: tx.clock.sql(), ...notice })));
}

export async function markNoticesHandled(tx: Tx, ids: string[]): Promise<void> {
  await tx.db.update(outbox).set({ handledAt: tx.clock.date() }).where(amongIds(outbox.id, ids));
}

/** Deletes at most `limit` notices that were handled before a date, with their deliveries. Gives how many. */
export async function pruneNotices(ctx: ServerContext, before: Date, limit: number): Promise<number> {
  const old = ctx.db.select({ id: outbox.id }).from(outbox).where(lt(outbox.handledAt, before)).limit(limit);
  return (await ctx.db.delete(outbox).where(inArray(outbox.id, old)).returning({ id: outbox.id })).length;
}

/** `merged` is a relation `move(source, target)` of runs that have joined others. */
export async function moveNotices(tx: Tx, merged: SQL): Promise<void> {
  await tx.db.execute(sql`update ${outbox} set run_id = move.target from ${merged} where run_id = move.source`);
}

/** Makes due what is dated after `latest` and is not a reminder, the only kind that is dated ahead on purpose. */
export async function redateNotices(ctx: ServerContext, latest: SQL): Promise<void> {
  const ahead = and(isNull(outbox.handledAt), ne(outbox.kind, "reminder"), gt(outbox.createdAt, latest));
  await ctx.db.update(outbox).set({ createdAt: ctx.clock.sql() }).where(ahead);
}
