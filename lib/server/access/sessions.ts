import { and, eq, gt, type SQL } from "drizzle-orm";
import { decode } from "next-auth/jwt";
import { people, sessions } from "@/db/schema/access";
import { isId } from "@/db/sql";
import type { Context, Tx } from "@/lib/server/context/context";
import { projectRolesColumn } from "@/lib/server/context/project-roles";
import { transact } from "@/lib/server/context/transact";
import { revokedTopic } from "@/lib/server/live/revocation";
import type { IncomingHeaders } from "@/lib/server/platform/incoming";
import { sharedSecret } from "@/lib/server/settings/shared-secret";
import { clip } from "@/lib/text/format";
import type { Person } from "../context/caller";
import { endTokensMadeBy } from "./tokens";

export const SESSION_COOKIE = "loopwatch.session";
/** A browser that has not been used for this long signs in again. */
const IDLE_MS = 30 * 24 * 3_600_000;
const LAST_SEEN_PRECISION_MS = 5 * 60_000;

export const isInForce = (ctx: Context) => gt(sessions.lastSeenAt, new Date(ctx.clock.now() - IDLE_MS));

export const sessionSecret = (ctx: Context) => sharedSecret(ctx, "session");

/** The browser that is signing in, with the session that its cookie names, if any. */
export interface Browser {
  userAgent: string;
  sessionId: string | null;
}

/** Read outside a transaction, since the cookie's secret may have to be made first. */
export async function browserOf(ctx: Context, headers: Headers): Promise<Browser> {
  return { userAgent: clip(headers.get("user-agent") ?? "", 300), sessionId: await sessionIdOf(ctx, headers) };
}

/**
 * A browser is one device. If it is signed in as this person it keeps its session, and with that its push subscription.
 * Any other session that it had ends, since the new cookie takes the old one's place.
 */
export async function startSession(tx: Tx, personId: string, { userAgent, sessionId }: Browser): Promise<string> {
  const seen = { userAgent, lastSeenAt: tx.clock.sql() };
  if (sessionId) {
    const own = and(eq(sessions.id, sessionId), eq(sessions.personId, personId), isInForce(tx));
    if ((await tx.db.update(sessions).set(seen).where(own).returning()).length > 0) return sessionId;
    await endSessions(tx, eq(sessions.id, sessionId));
  }
  const [row] = await tx.db
    .insert(sessions)
    .values({ personId, ...seen, createdAt: tx.clock.sql() })
    .returning({ id: sessions.id });
  if (!row) throw new Error("The session was not stored.");
  return row.id;
}

/** Signs these browsers out, and ends what they have open. */
export async function endSessions(tx: Tx, which: SQL | undefined): Promise<void> {
  const ended = await tx.db.delete(sessions).where(which).returning({ id: sessions.id });
  const ids = ended.map(({ id }) => id);
  tx.announce(...ids.map(revokedTopic));
  await endTokensMadeBy(tx, ids);
}

export const endSession = (ctx: Context, id: string) =>
  transact(ctx, "main", (tx) => endSessions(tx, eq(sessions.id, id)));

async function sessionIdOf(ctx: Context, headers: IncomingHeaders): Promise<string | null> {
  const prefix = `${SESSION_COOKIE}=`;
  const cookies = headers.get("cookie")?.split(";") ?? [];
  const token = cookies.map((cookie) => cookie.trim()).find((cookie) => cookie.startsWith(prefix));
  if (!token) return null;
  const secret = await sessionSecret(ctx);
  const claims = await decode({ token: token.slice(prefix.length), secret }).catch(() => null);
  return claims?.sub && isId(claims.sub) ? claims.sub : null;
}

/** The cookie only names a session. Role and existence are read each time, so a change takes effect at once. */
export async function personByCookie(ctx: Context, headers: IncomingHeaders): Promise<Person | null> {
  const sessionId = await sessionIdOf(ctx, headers);
  if (!sessionId) return null;
  const [found] = await ctx.db
    .select({
      lastSeenAt: sessions.lastSeenAt,
      id: people.id,
      name: people.name,
      email: people.email,
      role: people.role,
      projectRoles: projectRolesColumn,
    })
    .from(sessions)
    .innerJoin(people, eq(people.id, sessions.personId))
    .where(and(eq(sessions.id, sessionId), isInForce(ctx)));
  if (!found) return null;
  const { lastSeenAt, ...person } = found;
  if (ctx.clock.now() - lastSeenAt.getTime() > LAST_SEEN_PRECISION_MS) {
    await ctx.db
      .update(sessions)
      .set({ lastSeenAt: ctx.clock.date() })
      .where(eq(sessions.id, sessionId))
      .catch(() => {});
  }
  return { kind: "person", ...person, via: { kind: "session", id: sessionId }, baseUrl: ctx.caller.baseUrl };
}
