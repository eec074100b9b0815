import { randomBytes } from "node:crypto";
import { and, eq, gt, sql } from "drizzle-orm";
import { type Db, db } from "@/db/database";
import { links, people, sessions, signInAttempts } from "@/db/schema/access";
import { LOCKS } from "@/db/sql";
import { type Tx, transact } from "@/db/transact";
import { recordAudit } from "@/lib/audit/record";
import type { AccountInput } from "@/lib/protocol/access";
import { sha256 } from "@/lib/protocol/audit-chain";
import { hashPassword } from "./passwords";
import { endSessions } from "./sessions";

const SETUP_LINK_MS = 24 * 3_600_000;

/** What a link lets its holder do: become the first owner, or choose a new password for one of `emails`. */
export type LinkOffer = { purpose: "setup" } | { purpose: "recover"; emails: string[] };

export async function createSetupLink(from: Db): Promise<string> {
  const link = randomBytes(24).toString("base64url");
  await from
    .insert(links)
    .values({ hash: sha256(link), purpose: "setup", expiresAt: new Date(Date.now() + SETUP_LINK_MS) });
  return link;
}

export async function hasPeople(from: Db = db()): Promise<boolean> {
  return (await from.select({ id: people.id }).from(people).limit(1)).length > 0;
}

/** Looking does not use the link up, so a link preview cannot. */
export async function readLink(link: string, from: Db = db()): Promise<LinkOffer | null> {
  const [found] = await from
    .select()
    .from(links)
    .where(and(eq(links.hash, sha256(link)), gt(links.expiresAt, new Date())));
  if (!found) return null;
  const everyone = await from.select({ email: people.email }).from(people).orderBy(people.createdAt);
  if (everyone.length === 0) return { purpose: "setup" };
  return found.purpose === "recover" ? { purpose: "recover", emails: everyone.map(({ email }) => email) } : null;
}

export async function createOwner(tx: Tx, email: string, passwordHash: string): Promise<string> {
  const [owner] = await tx.insert(people).values({ email, name: email, role: "owner", passwordHash }).returning();
  if (!owner) throw new Error("The owner was not stored.");
  const detail = { email, role: owner.role };
  await recordAudit(tx, { action: "person.created", actor: { kind: "server" }, subject: owner.id, detail });
  return owner.id;
}

async function resetPassword(tx: Tx, email: string, passwordHash: string): Promise<boolean> {
  const [person] = await tx.update(people).set({ passwordHash }).where(eq(people.email, email)).returning();
  if (!person) return false;
  await endSessions(tx, eq(sessions.personId, person.id));
  await tx.delete(signInAttempts);
  await recordAudit(tx, {
    action: "person.recovered",
    actor: { kind: "server" },
    subject: person.id,
    detail: { email },
  });
  return true;
}

export async function redeemLink({
  link,
  email,
  password,
}: AccountInput): Promise<"done" | "bad_link" | "unknown_email"> {
  // Checked before the slow hash too, so that a stranger cannot make the server do that work.
  if (!(await readLink(link))) return "bad_link";
  const passwordHash = await hashPassword(password);
  return transact("main", async (tx) => {
    await tx.execute(sql`select pg_advisory_xact_lock(${LOCKS.install})`);
    const offer = await readLink(link, tx);
    if (!offer) return "bad_link";
    if (offer.purpose === "setup") await createOwner(tx, email, passwordHash);
    else if (!(await resetPassword(tx, email, passwordHash))) return "unknown_email";
    // Every link, not only this one: a spare one in a terminal or a log would still open any account.
    await tx.delete(links);
    return "done";
  });
}
