import { and, eq, type SQL, sql } from "drizzle-orm";
import { db } from "@/db/database";
import { projects } from "@/db/schema/access";
import { deliveries, destinations } from "@/db/schema/notify";
import { isId } from "@/db/sql";
import { type Tx, transact } from "@/db/transact";
import { CHANGED } from "@/db/wake";
import type { Person } from "@/lib/access/caller";
import { recordAudit } from "@/lib/audit/record";
import { Refusal } from "@/lib/http/problem";
import {
  DEFAULT_PREFERENCES,
  type Destination,
  type DestinationChange,
  type DestinationInput,
  type Preferences,
} from "@/lib/protocol/notify";
import { CHANNELS } from "./channels/send";

export type DestinationRow = typeof destinations.$inferSelect;

export const withId = (id: string): SQL => (isId(id) ? eq(destinations.id, id) : sql`false`);

export function describeDestination(row: DestinationRow): Destination {
  const { id, name, address, preferences, problem, lastSentAt } = row;
  return {
    id,
    name,
    channel: address.channel,
    host: new URL(address.url).host,
    preferences,
    status: row.deadAt ? "dead" : problem ? "failing" : lastSentAt ? "working" : "untried",
    problem,
    lastSentAt: lastSentAt?.toISOString() ?? null,
    createdAt: row.createdAt.toISOString(),
  };
}

export async function listDestinations(where?: SQL): Promise<Destination[]> {
  const rows = await db().select().from(destinations).where(where).orderBy(destinations.createdAt, destinations.id);
  return rows.map(describeDestination);
}

/** Audits a change by what the API shows of it, so that no secret enters the log. */
export async function recordChange(tx: Tx, actor: Person, verb: string, row: DestinationRow | undefined) {
  if (!row) throw new Error("The destination was not stored.");
  const described = describeDestination(row);
  const { name, channel, host, preferences } = described;
  tx.announce(CHANGED);
  await recordAudit(tx, {
    action: `destination.${verb}`,
    actor,
    subject: row.id,
    detail: { name, channel, host, preferences },
  });
  return described;
}

async function merged(tx: Tx, before: Preferences, change: DestinationChange["preferences"]): Promise<Preferences> {
  const project = change?.project;
  if (project && project !== before.project && (await tx.$count(projects, eq(projects.name, project))) === 0) {
    throw new Refusal(422, "unknown_project", `There is no project called ${project}, so nothing would be sent.`);
  }
  return { ...before, ...change };
}

export function createDestination(
  person: Person,
  { name, preferences, ...address }: DestinationInput,
): Promise<Destination> {
  return transact("main", async (tx) => {
    const [row] = await tx
      .insert(destinations)
      .values({
        name: name ?? CHANNELS[address.channel].label,
        address,
        preferences: await merged(tx, DEFAULT_PREFERENCES, preferences),
        origin: person.baseUrl,
      })
      .returning();
    return recordChange(tx, person, "added", row);
  });
}

export function changeDestination(person: Person, which: SQL, change: DestinationChange): Promise<Destination | null> {
  return transact("main", async (tx) => {
    const [before] = await tx.select().from(destinations).where(which).for("no key update");
    if (!before) return null;
    const preferences = await merged(tx, before.preferences, change.preferences);
    const [row] = await tx.update(destinations).set({ name: change.name, preferences }).where(which).returning();
    // What was held is judged again, by the new preferences.
    await tx
      .update(deliveries)
      .set({ dueAt: new Date() })
      .where(and(eq(deliveries.destinationId, before.id), eq(deliveries.status, "queued")));
    return recordChange(tx, person, "changed", row);
  });
}

export function removeDestination(person: Person, which: SQL): Promise<Destination | null> {
  return transact("main", async (tx) => {
    const [row] = await tx.delete(destinations).where(which).returning();
    return row ? recordChange(tx, person, "removed", row) : null;
  });
}
