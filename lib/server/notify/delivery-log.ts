import { and, desc, eq, isNull, or, sql } from "drizzle-orm";
import { z } from "zod";
import { sessions } from "@/db/schema/access";
import { deliveries, destinations } from "@/db/schema/notify";
import { outbox } from "@/db/schema/outbox";
import type { List } from "@/lib/protocol/fields";
import type { Delivery } from "@/lib/protocol/notify";
import type { DeliveriesQuery } from "@/lib/protocol/operations/notify";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { projectInScope, runInScope } from "@/lib/server/context/scope";
import { pageOf, readCursor } from "@/lib/server/platform/paging";

export function describeDelivery(row: typeof deliveries.$inferSelect, destination: string): Delivery {
  const { outboxId: _outboxId, dueAt: _dueAt, createdAt, closedAt, ...shown } = row;
  return { ...shown, destination, createdAt: createdAt.toISOString(), closedAt: closedAt?.toISOString() ?? null };
}

export async function listDeliveries(ctx: Context<Person>, query: DeliveriesQuery): Promise<List<Delivery>> {
  const before = readCursor(query.cursor, z.tuple([z.iso.datetime(), z.uuid()]));
  const rows = await ctx.db
    .select({ row: deliveries, name: destinations.name })
    .from(deliveries)
    .innerJoin(destinations, eq(destinations.id, deliveries.destinationId))
    .leftJoin(outbox, eq(outbox.id, deliveries.outboxId))
    .leftJoin(sessions, eq(sessions.id, destinations.sessionId))
    .where(
      and(
        ctx.caller.role === "owner" ? undefined : eq(sessions.personId, ctx.caller.id),
        // A test message is about no project.
        or(isNull(outbox.id), runInScope(ctx, outbox.runId), projectInScope(ctx, outbox.projectId)),
        query.destination ? eq(destinations.id, query.destination) : undefined,
        before
          ? sql`(${deliveries.createdAt}, ${deliveries.id}) < (${before[0]}::timestamptz, ${before[1]}::uuid)`
          : undefined,
      ),
    )
    .orderBy(desc(deliveries.createdAt), desc(deliveries.id))
    .limit(query.limit + 1);
  return pageOf(rows, query.limit, {
    item: ({ row, name }) => describeDelivery(row, name),
    cursor: ({ row }) => [row.createdAt, row.id],
  });
}
