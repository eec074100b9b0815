import { randomBytes, randomInt, randomUUID } from "node:crypto";
import { and, eq, gt, inArray, or } from "drizzle-orm";
import { pairings, people, sessions } from "@/db/schema/access";
import { PAIRING_MINUTES, type Pairing, type PairingState } from "@/lib/protocol/devices";
import { recordAudit } from "@/lib/server/audit/record";
import type { Context } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { CHANGED } from "@/lib/server/platform/bus";
import { sha256 } from "@/lib/text/hash";
import { deviceName } from "./device-name";
import { type Browser, startSession } from "./sessions";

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

/** A browser pairs for its own person. The server's machine has no session, and names one. */
type Maker = { sessionId: string } | { personId: string };

/** Replaces the maker's earlier pairing. */
export async function createPairing(ctx: Context, maker: Maker, baseUrl: string): Promise<Pairing> {
  const link = randomBytes(24).toString("base64url");
  const half = () => Array.from({ length: 4 }, () => ALPHABET[randomInt(ALPHABET.length)]).join("");
  const code = `${half()}-${half()}`;
  const expiresAt = new Date(ctx.clock.now() + PAIRING_MINUTES * 60_000);
  const fields = { id: randomUUID(), linkHash: sha256(link), codeHash: sha256(plainCode(code)), expiresAt };
  await ctx.db
    .insert(pairings)
    .values({ ...maker, ...fields })
    .onConflictDoUpdate({ target: "sessionId" in maker ? pairings.sessionId : pairings.personId, set: fields });
  return { id: fields.id, url: `${baseUrl}/pair/${link}`, code, expiresAt: expiresAt.toISOString() };
}

export async function pairingState(ctx: Context, sessionId: string): Promise<PairingState | null> {
  const [row] = await ctx.db.select().from(pairings).where(eq(pairings.sessionId, sessionId));
  if (!row) return null;
  return { id: row.id, linkUsed: !row.linkHash, codeUsed: !row.codeHash, expired: row.expiresAt <= ctx.clock.date() };
}

function offer(ctx: Context, kind: "link" | "code", secret: string) {
  const matches =
    kind === "link" ? eq(pairings.linkHash, sha256(secret)) : eq(pairings.codeHash, sha256(plainCode(secret)));
  const ofSession = ctx.db.select({ id: sessions.personId }).from(sessions).where(eq(sessions.id, pairings.sessionId));
  return ctx.db
    .select({ id: pairings.id, person: { id: people.id, name: people.name, email: people.email } })
    .from(pairings)
    .innerJoin(people, or(inArray(people.id, ofSession), eq(people.id, pairings.personId)))
    .where(and(matches, gt(pairings.expiresAt, ctx.clock.date())));
}

/** Whose account a link opens. Looking does not use it up, so a link preview cannot. */
export async function readPairingLink(ctx: Context, link: string): Promise<{ email: string } | null> {
  return (await offer(ctx, "link", link))[0]?.person ?? null;
}

/** Uses up the link or the code, and gives the browser's session. */
export function redeemPairing(
  ctx: Context,
  kind: "link" | "code",
  secret: string,
  browser: Browser,
): Promise<{ id: string } | null> {
  return transact(ctx, "main", async (tx) => {
    const [found] = await offer(tx, kind, secret).for("update");
    if (!found) return null;
    const used = kind === "link" ? { linkHash: null } : { codeHash: null };
    await tx.db.update(pairings).set(used).where(eq(pairings.id, found.id));
    const id = await startSession(tx, found.person.id, browser);
    tx.announce(CHANGED);
    const detail = { name: deviceName(browser.userAgent), with: kind };
    recordAudit(tx, { action: "device.paired", actor: { kind: "person", ...found.person }, subject: id, detail });
    return { id };
  });
}
