import { randomBytes, randomInt, randomUUID } from "node:crypto";
import { and, eq, gt } from "drizzle-orm";
import { type Db, db } from "@/db/database";
import { pairings, people, sessions } from "@/db/schema/access";
import { transact } from "@/db/transact";
import { CHANGED } from "@/db/wake";
import { recordAudit } from "@/lib/audit/record";
import { sha256 } from "@/lib/protocol/audit-chain";
import { PAIRING_MINUTES, type Pairing, type PairingState } from "@/lib/protocol/devices";
import { deviceName } from "./device-name";
import { startSession } from "./sessions";

/** Crockford's alphabet: eight of these are 40 bits. */
const ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

/** Forgives case, spaces, dashes and the letters that look like digits. */
const plainCode = (typed: string) =>
  typed
    .normalize("NFKC")
    .toUpperCase()
    .replace(/[^0-9A-Z]/g, "")
    .replaceAll("O", "0")
    .replace(/[IL]/g, "1");

/** Replaces the session's earlier pairing. */
export async function createPairing(sessionId: string, baseUrl: string): Promise<Pairing> {
  const link = randomBytes(24).toString("base64url");
  const half = () => Array.from({ length: 4 }, () => ALPHABET[randomInt(ALPHABET.length)]).join("");
  const code = `${half()}-${half()}`;
  const expiresAt = new Date(Date.now() + PAIRING_MINUTES * 60_000);
  const fields = { id: randomUUID(), linkHash: sha256(link), codeHash: sha256(plainCode(code)), expiresAt };
  await db()
    .insert(pairings)
    .values({ sessionId, ...fields })
    .onConflictDoUpdate({ target: pairings.sessionId, set: fields });
  return { id: fields.id, url: `${baseUrl}/pair/${link}`, code, expiresAt: expiresAt.toISOString() };
}

export async function pairingState(sessionId: string): Promise<PairingState | null> {
  const [row] = await db().select().from(pairings).where(eq(pairings.sessionId, sessionId));
  if (!row) return null;
  return { id: row.id, linkUsed: !row.linkHash, codeUsed: !row.codeHash, expired: row.expiresAt <= new Date() };
}

function offer(from: Db, kind: "link" | "code", secret: string) {
  const matches =
    kind === "link" ? eq(pairings.linkHash, sha256(secret)) : eq(pairings.codeHash, sha256(plainCode(secret)));
  return from
    .select({ id: pairings.id, person: { id: people.id, name: people.name, email: people.email } })
    .from(pairings)
    .innerJoin(sessions, eq(sessions.id, pairings.sessionId))
    .innerJoin(people, eq(people.id, sessions.personId))
    .where(and(matches, gt(pairings.expiresAt, new Date())));
}

/** Whose account a link opens. Looking does not use it up, so a link preview cannot. */
export async function readPairingLink(link: string): Promise<{ email: string } | null> {
  return (await offer(db(), "link", link))[0]?.person ?? null;
}

/** Uses up the link or the code, and gives the new session. */
export function redeemPairing(
  kind: "link" | "code",
  secret: string,
  userAgent: string,
): Promise<{ id: string } | null> {
  return transact("main", async (tx) => {
    const [found] = await offer(tx, kind, secret).for("update");
    if (!found) return null;
    const used = kind === "link" ? { linkHash: null } : { codeHash: null };
    await tx.update(pairings).set(used).where(eq(pairings.id, found.id));
    const id = await startSession(tx, found.person.id, userAgent);
    tx.announce(CHANGED);
    const detail = { name: deviceName(userAgent), with: kind };
    await recordAudit(tx, { action: "device.paired", actor: { kind: "person", ...found.person }, subject: id, detail });
    return { id };
  });
}
