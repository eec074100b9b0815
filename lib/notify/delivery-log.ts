import { and, desc, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/database";
import { sessions } from "@/db/schema/access";
import { deliveries, destinations } from "@/db/schema/notify";
import type { Person } from "@/lib/access/caller";
import { pageOf, readCursor } from "@/lib/http/paging";
import type { List } from "@/lib/protocol/fields";
import type { Delivery } from "@/lib/protocol/notify";
import type { DeliveriesQuery } from "@/lib/protocol/operations/notify";

export function describeDelivery(row: typeof deliveries.$inferSelect, destination: string): Delivery {
  const { outboxId: _outboxId, dueAt: _dueAt, createdAt, closedAt, ...shown } = row;
  return { ...shown, destination, createdAt: createdAt.toISOString(), closedAt: closedAt?.toISOString() ?? null };
}

export async function listDeliveries(person: Person, query: DeliveriesQuery): Promise<List<Delivery>> {
  const before = readCursor(query.cursor, z.tuple([z.iso.datetime(), z.uuid()]));
  const rows = await db()
    .select({ row: deliveries, name: destinations.name })
    .from(deliveries)
    .innerJoin(destinations, eq(destinations.id, deliveries.destinationId))
    .leftJoin(sessions, eq(sessions.id, destinations.sessionId))
    .where(
      and(
        person.role === "owner" ? undefined : eq(sessions.personId, person.id),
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
