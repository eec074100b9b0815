import { and, eq, inArray, lte, type SQL, sql } from "drizzle-orm";
import { requests } from "@/db/schema/requests";
import { anyRow } from "@/db/sql";
import type { Context, ServerContext, Tx } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { closeRequests } from "./close";

const PER_SWEEP = 200;

const overdue = (ctx: Context) => lte(requests.expiresAt, ctx.clock.date());

/** Expires those of these requests whose time is up, so that nothing depends on when the sweep runs. */
export async function expireOverdue(tx: Tx, which: SQL | undefined): Promise<void> {
  await closeRequests(tx, and(which, overdue(tx)), { status: "expired" });
}

export async function expireRequests(ctx: Context, ids: string[]): Promise<void> {
  await transact(ctx, "decisions", (tx) => expireOverdue(tx, inArray(requests.id, ids)));
}

export const anyExpired = (ctx: ServerContext) =>
  anyRow(requests, sql`${requests.status} = 'pending' and ${overdue(ctx)}`);

export async function sweepExpired(ctx: ServerContext): Promise<void> {
  const due = await ctx.db
    .select({ id: requests.id })
    .from(requests)
    .where(and(eq(requests.status, "pending"), overdue(ctx)))
    .limit(PER_SWEEP);
  if (due.length > 0)
    await expireRequests(
      ctx,
      due.map(({ id }) => id),
    );
}
