import { and, eq, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { projects } from "@/db/schema/access";
import { deliveries, destinations } from "@/db/schema/notify";
import { isId } from "@/db/sql";
import {
  type Address,
  DEFAULT_PREFERENCES,
  type Destination,
  type DestinationChange,
  type DestinationInput,
  destinationAddress,
  type Preferences,
  preferences as preferencesSchema,
} from "@/lib/protocol/notify";
import { recordAudit } from "@/lib/server/audit/record";
import type { Person } from "@/lib/server/context/caller";
import type { Context, Tx } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { transact } from "@/lib/server/context/transact";
import { CHANGED } from "@/lib/server/platform/bus";
import { invalidInput, refusedField } from "@/lib/server/platform/problem";
import { canonicalJson } from "@/lib/values/json";
import { PLAIN_ISSUES } from "@/lib/values/validation-error";
import { CHANNELS } from "./channels/send";
import { resendOpenNotices } from "./resend";

export type DestinationRow = typeof destinations.$inferSelect;

export const withId = (id: string): SQL => (isId(id) ? eq(destinations.id, id) : sql`false`);

const hasProject = async (ctx: Context, name: string) =>
  (await ctx.db.$count(projects, and(projectInScope(ctx, projects.id), eq(projects.name, name)))) > 0;

export async function describeDestination(ctx: Context, row: DestinationRow): Promise<Destination> {
  const { id, name, address, preferences, lastSentAt } = row;
  const projectGone = preferences.project !== null && !(await hasProject(ctx, preferences.project));
  const problem = projectGone ? `Its project, ${preferences.project}, was deleted, so it gets nothing.` : row.problem;
  return {
    id,
    name,
    channel: address.channel,
    host: new URL(address.url).host,
    preferences,
    status: row.deadAt ? "dead" : problem ? "failing" : lastSentAt ? "working" : "untried",
    problem,
    projectGone,
    lastSentAt: lastSentAt?.toISOString() ?? null,
    createdAt: row.createdAt.toISOString(),
  };
}

export async function listDestinations(ctx: Context, where?: SQL): Promise<Destination[]> {
  const rows = await ctx.db.select().from(destinations).where(where).orderBy(destinations.createdAt, destinations.id);
  return Promise.all(rows.map((row) => describeDestination(ctx, row)));
}

export const hasSlack = async (ctx: Context) =>
  (await ctx.db.$count(destinations, sql`${destinations.address} ->> 'channel' = 'slack'`)) > 0;

/** Audits a change by what the API shows of it, so that no secret enters the log. */
export async function recordChange(tx: Tx<Person>, verb: string, row: DestinationRow | undefined, replaced?: string[]) {
  if (!row) throw new Error("The destination was not stored.");
  const described = await describeDestination(tx, row);
  const { name, channel, host, preferences } = described;
  tx.announce(CHANGED);
  recordAudit(tx, {
    action: `destination.${verb}`,
    actor: tx.caller,
    subject: row.id,
    detail: { name, channel, host, preferences, replaced },
  });
  return described;
}

const wholePreferences = z.object({ preferences: preferencesSchema });

async function merged(
  tx: Tx,
  before: Preferences,
  change: DestinationChange["preferences"] = {},
): Promise<Preferences> {
  const { project, quietHours = before.quietHours } = change;
  if (project && project !== before.project && !(await hasProject(tx, project))) {
    const message = `There is no project called ${project}, so nothing would be sent.`;
    throw refusedField(422, "unknown_project", { field: "preferences.project", code: "unknown", message });
  }
  const preferences = { ...before, ...change, quietHours: quietHours && { ...before.quietHours, ...quietHours } };
  const parsed = wholePreferences.safeParse({ preferences }, PLAIN_ISSUES);
  if (!parsed.success) throw invalidInput(422, "invalid_body", parsed.error);
  return parsed.data.preferences;
}

const ADDRESS_FIELDS = { push: [], ntfy: ["url", "token"], slack: ["url"], webhook: ["url", "secret"] };

type AddressChange = Pick<DestinationChange, "url" | "token" | "secret">;

function changedAddress(before: Address, change: AddressChange): Address {
  const given = Object.keys(change);
  if (given.length === 0) return before;
  const allowed: string[] = ADDRESS_FIELDS[before.channel];
  const field = given.find((name) => !allowed.includes(name));
  if (field) {
    const message = `This kind of destination has no ${field} to change.`;
    throw refusedField(422, "invalid_body", { field, code: "invalid", message });
  }
  // A token was given for one server, and must not be sent to another.
  const moved = change.url !== undefined && new URL(change.url).origin !== new URL(before.url).origin;
  const fields = Object.entries({ ...before, ...(moved && { token: null }), ...change });
  const address = Object.fromEntries(fields.filter(([, value]) => value !== null));
  const parsed = destinationAddress.safeParse(address, PLAIN_ISSUES);
  if (!parsed.success) throw invalidInput(422, "invalid_body", parsed.error);
  return parsed.data;
}

export function createDestination(
  ctx: Context<Person>,
  { name, preferences, ...address }: DestinationInput,
): Promise<Destination> {
  return transact(ctx, "main", async (tx) => {
    const [row] = await tx.db
      .insert(destinations)
      .values({
        name: name ?? CHANNELS[address.channel].label,
        address,
        preferences: await merged(tx, DEFAULT_PREFERENCES, preferences),
        origin: tx.caller.baseUrl,
        createdAt: tx.clock.sql(),
        busyUntil: tx.clock.sql(),
      })
      .returning();
    return recordChange(tx, "added", row);
  });
}

export function changeDestination(
  ctx: Context<Person>,
  which: SQL,
  { name, preferences: chosen, ...addressChange }: DestinationChange,
): Promise<Destination | null> {
  return transact(ctx, "main", async (tx) => {
    const [before] = await tx.db.select().from(destinations).where(which).for("no key update");
    if (!before) return null;
    const preferences = await merged(tx, before.preferences, chosen);
    const address = changedAddress(before.address, addressChange);
    const renewed = canonicalJson(address) !== canonicalJson(before.address);
    // What was known of the old address says nothing of the new one.
    // Its Retry-After ends too, but not the lease of a server process that is sending to it.
    const busyUntil = before.leaseId ? undefined : new Date(0);
    const untried = renewed && { address, problem: null, deadAt: null, lastSentAt: null, busyUntil };
    const [row] = await tx.db
      .update(destinations)
      .set({ name, preferences, ...untried })
      .where(which)
      .returning();
    // What was held is judged again by the new preferences, and what failed is tried again at once.
    await tx.db
      .update(deliveries)
      .set({ dueAt: tx.clock.date() })
      .where(and(eq(deliveries.destinationId, before.id), eq(deliveries.status, "queued")));
    if (renewed) await resendOpenNotices(tx, { destinations: eq(destinations.id, before.id) });
    return recordChange(tx, "changed", row, renewed ? Object.keys(addressChange) : undefined);
  });
}

export function removeDestination(ctx: Context<Person>, which: SQL): Promise<Destination | null> {
  return transact(ctx, "main", async (tx) => {
    const [row] = await tx.db.delete(destinations).where(which).returning();
    return row ? recordChange(tx, "removed", row) : null;
  });
}
