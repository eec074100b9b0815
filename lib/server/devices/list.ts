import { and, desc, eq, type SQL } from "drizzle-orm";
import { people, sessions } from "@/db/schema/access";
import type { Device } from "@/lib/protocol/devices";
import { deviceName } from "@/lib/server/access/device-name";
import { isInForce } from "@/lib/server/access/sessions";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";

/** A person's own signed-in browsers, newest first; for an owner, everyone's. */
export async function listDevices(ctx: Context<Person>, only?: SQL): Promise<Device[]> {
  const rows = await ctx.db
    .select({ session: sessions, person: { id: people.id, name: people.name } })
    .from(sessions)
    .innerJoin(people, eq(people.id, sessions.personId))
    .where(and(isInForce(ctx), only, ctx.caller.role === "owner" ? undefined : eq(people.id, ctx.caller.id)))
    .orderBy(desc(sessions.createdAt), sessions.id);
  return rows.map(({ session, person }) => ({
    id: session.id,
    name: deviceName(session.userAgent),
    person,
    current: session.id === ctx.caller.via.id,
    createdAt: session.createdAt.toISOString(),
    lastSeenAt: session.lastSeenAt.toISOString(),
  }));
}
