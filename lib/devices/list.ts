import { and, desc, eq, type SQL } from "drizzle-orm";
import { type Db, db } from "@/db/database";
import { people, sessions } from "@/db/schema/access";
import type { Person } from "@/lib/access/caller";
import { deviceName } from "@/lib/access/device-name";
import { isInForce } from "@/lib/access/sessions";
import type { Device } from "@/lib/protocol/devices";

/** A person's own signed-in browsers, newest first; for an owner, everyone's. */
export async function listDevices(me: Person, from: Db = db(), only?: SQL): Promise<Device[]> {
  const rows = await from
    .select({ session: sessions, person: { id: people.id, name: people.name } })
    .from(sessions)
    .innerJoin(people, eq(people.id, sessions.personId))
    .where(and(isInForce(), only, me.role === "owner" ? undefined : eq(people.id, me.id)))
    .orderBy(desc(sessions.createdAt), sessions.id);
  return rows.map(({ session, person }) => ({
    id: session.id,
    name: deviceName(session.userAgent),
    person,
    current: session.id === me.via.id,
    createdAt: session.createdAt.toISOString(),
    lastSeenAt: session.lastSeenAt.toISOString(),
  }));
}
