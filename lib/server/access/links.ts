import { randomBytes } from "node:crypto";
import { and, eq, gt, sql } from "drizzle-orm";
import { links, pairings, people, sessions, signInAttempts } from "@/db/schema/access";
import { LOCKS } from "@/db/sql";
import type { AccountInput } from "@/lib/protocol/access";
import { recordAudit } from "@/lib/server/audit/record";
import type { Context, Tx } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { sha256 } from "@/lib/text/hash";
import { hashPassword, requirePasswords } from "./passwords";
import { type Browser, endSessions, startSession } from "./sessions";

const SETUP_LINK_MS = 24 * 3_600_000;

/** What a link lets its holder do: become the first owner, or get back in as one of `emails`. */
export type LinkOffer = { purpose: "setup" } | { purpose: "recover"; emails: string[] };

export async function createSetupLink(ctx: Context): Promise<string> {
  const link = randomBytes(24).toString("base64url");
  await ctx.db
    .insert(links)
    .values({ hash: sha256(link), purpose: "setup", expiresAt: new Date(ctx.clock.now() + SETUP_LINK_MS) });
  return link;
}

export async function hasPeople(ctx: Context): Promise<boolean> {
  return (await ctx.db.select({ id: people.id }).from(people).limit(1)).length > 0;
}

/** Looking does not use the link up, so a link preview cannot. */
export async function readLink(ctx: Context, link: string): Promise<LinkOffer | null> {
  const [found] = await ctx.db
    .select()
    .from(links)
    .where(and(eq(links.hash, sha256(link)), gt(links.expiresAt, ctx.clock.date())));
  if (!found) return null;
  const everyone = await ctx.db.select({ email: people.email }).from(people).orderBy(people.createdAt);
  if (everyone.length === 0) return { purpose: "setup" };
  return found.purpose === "recover" ? { purpose: "recover", emails: everyone.map(({ email }) => email) } : null;
}

export async function createOwner(tx: Tx, email: string, passwordHash: string | null): Promise<string> {
  const [owner] = await tx.db
    .insert(people)
    .values({ email, name: email, role: "owner", passwordHash, createdAt: tx.clock.sql() })
    .returning();
  if (!owner) throw new Error("The owner was not stored.");
  const detail = { email, role: owner.role };
  recordAudit(tx, { action: "person.created", actor: { kind: "server" }, subject: owner.id, detail });
  return owner.id;
}

async function resetPassword(tx: Tx, email: string, passwordHash: string): Promise<boolean> {
  const [person] = await tx.db.update(people).set({ passwordHash }).where(eq(people.email, email)).returning();
  if (!person) return false;
  await endSessions(tx, eq(sessions.personId, person.id));
  await tx.db.delete(pairings).where(eq(pairings.personId, person.id));
  await tx.db.delete(signInAttempts);
  recordAudit(tx, {
    action: "person.recovered",
    actor: { kind: "server" },
    subject: person.id,
    detail: { email },
  });
  return true;
}

/** A mistyped address leaves the link unspent. */
function spendLink<const T>(
  ctx: Context,
  link: string,
  act: (tx: Tx, offer: LinkOffer) => Promise<T | "unknown_email">,
) {
  return transact(ctx, "main", async (tx) => {
    await tx.db.execute(sql`select pg_advisory_xact_lock(${LOCKS.install})`);
    const offer = await readLink(tx, link);
    if (!offer) return "bad_link" as const;
    const result = await act(tx, offer);
    // Every link, not only this one: a spare one in a terminal or a log would still open any account.
    if (result !== "unknown_email") await tx.db.delete(links);
    return result;
  });
}

export async function redeemLink(
  ctx: Context,
  { link, email, password }: AccountInput,
): Promise<"done" | "bad_link" | "unknown_email"> {
  requirePasswords(ctx);
  // Checked before the slow hash too, so that a stranger cannot make the server do that work.
  if (!(await readLink(ctx, link))) return "bad_link";
  const passwordHash = await hashPassword(password);
  return spendLink(ctx, link, async (tx, { purpose }) => {
    if (purpose === "setup") await createOwner(tx, email, passwordHash);
    else if (!(await resetPassword(tx, email, passwordHash))) return "unknown_email";
    return "done";
  });
}

async function recoverWithoutPassword(tx: Tx, email: string): Promise<string | null> {
  const [person] = await tx.db.select({ id: people.id }).from(people).where(eq(people.email, email));
  if (!person) return null;
  const detail = { email, signedIn: true };
  recordAudit(tx, { action: "person.recovered", actor: { kind: "server" }, subject: person.id, detail });
  return person.id;
}

/** Where passwords are off, the link itself signs the browser in, with no need of the provider. Gives its session. */
export async function signInWithLink(ctx: Context, link: string, email: string, browser: Browser) {
  // Checked before the lock too, so that a stranger cannot hold it.
  if (!(await readLink(ctx, link))) return "bad_link";
  return spendLink(ctx, link, async (tx, { purpose }) => {
    const personId = purpose === "setup" ? await createOwner(tx, email, null) : await recoverWithoutPassword(tx, email);
    return personId ? { id: await startSession(tx, personId, browser) } : "unknown_email";
  });
}
