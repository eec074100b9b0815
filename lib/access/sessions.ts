import { and, eq, gt, type SQL } from "drizzle-orm";
import { decode } from "next-auth/jwt";
import { type Db, db } from "@/db/database";
import { people, sessions } from "@/db/schema/access";
import { isId } from "@/db/sql";
import { type Tx, transact } from "@/db/transact";
import { revokedTopic } from "@/lib/live/revocation";
import { clip } from "@/lib/protocol/text";
import { sharedSecret } from "@/lib/server/shared-secret";
import type { Person } from "./caller";

export const SESSION_COOKIE = "loopwatch.session";
/** A browser that has not been used for this long signs in again. */
const IDLE_MS = 30 * 24 * 3_600_000;
const LAST_SEEN_PRECISION_MS = 5 * 60_000;

export const isInForce = () => gt(sessions.lastSeenAt, new Date(Date.now() - IDLE_MS));

export const sessionSecret = () => sharedSecret("session");

export async function startSession(into: Db, personId: string, userAgent: string): Promise<string> {
  const [row] = await into
    .insert(sessions)
    .values({ personId, userAgent: clip(userAgent, 300) })
    .returning({ id: sessions.id });
  if (!row) throw new Error("The session was not stored.");
  return row.id;
}

/** Signs these browsers out, and ends what they have open. */
export async function endSessions(tx: Tx, which: SQL | undefined): Promise<void> {
  const ended = await tx.delete(sessions).where(which).returning({ id: sessions.id });
  tx.announce(...ended.map(({ id }) => revokedTopic(id)));
}

export const endSession = (id: string) => transact("main", (tx) => endSessions(tx, eq(sessions.id, id)));

async function sessionIdOf(headers: Headers): Promise<string | null> {
  const prefix = `${SESSION_COOKIE}=`;
  const cookies = headers.get("cookie")?.split(";") ?? [];
  const token = cookies.map((cookie) => cookie.trim()).find((cookie) => cookie.startsWith(prefix));
  if (!token) return null;
  const secret = await sessionSecret();
  const claims = await decode({ token: token.slice(prefix.length), secret }).catch(() => null);
  return claims?.sub && isId(claims.sub) ? claims.sub : null;
}

/** The cookie only names a session. Role and existence are read each time, so a change takes effect at once. */
export async function personByCookie(headers: Headers, baseUrl: string): Promise<Person | null> {
  const sessionId = await sessionIdOf(headers);
  if (!sessionId) return null;
  const [found] = await db()
    .select({
      lastSeenAt: sessions.lastSeenAt,
      id: people.id,
      name: people.name,
      email: people.email,
      role: people.role,
    })
    .from(sessions)
    .innerJoin(people, eq(people.id, sessions.personId))
    .where(and(eq(sessions.id, sessionId), isInForce()));
  if (!found) return null;
  const { lastSeenAt, ...person } = found;
  if (Date.now() - lastSeenAt.getTime() > LAST_SEEN_PRECISION_MS) {
    await db()
      .update(sessions)
      .set({ lastSeenAt: new Date() })
      .where(eq(sessions.id, sessionId))
      .catch(() => {});
  }
  return { kind: "person", ...person, via: { kind: "session", id: sessionId }, baseUrl };
}
