import { randomBytes } from "node:crypto";
import { and, eq, gt, type SQL } from "drizzle-orm";
import { invitations, people } from "@/db/schema/access";
import { isId } from "@/db/sql";
import type { Acceptance, Invitation, InvitationInput, Member } from "@/lib/protocol/access";
import { recordAudit } from "@/lib/server/audit/record";
import type { Context, Tx } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { CHANGED } from "@/lib/server/platform/bus";
import { sha256 } from "@/lib/text/hash";
import type { Person } from "../context/caller";
import { hashPassword, requirePasswords } from "./passwords";
import { asOwner, lockPeople, memberColumns } from "./people";

const VALID_MS = 7 * 24 * 3_600_000;

const isOpen = (ctx: Context) => gt(invitations.expiresAt, ctx.clock.date());

function describe({ id, email, role, expiresAt }: typeof invitations.$inferSelect): Invitation {
  return { id, email, role, expiresAt: expiresAt.toISOString() };
}

export async function listInvitations(ctx: Context): Promise<Invitation[]> {
  const rows = await ctx.db
    .select()
    .from(invitations)
    .where(isOpen(ctx))
    .orderBy(invitations.createdAt, invitations.id);
  return rows.map(describe);
}

/** Null if someone here has that address already. */
export function invite(ctx: Context<Person>, { email, role }: InvitationInput) {
  return asOwner(ctx, async (tx) => {
    if ((await tx.db.$count(people, eq(people.email, email))) > 0) return null;
    await tx.db.delete(invitations).where(eq(invitations.email, email));
    const link = randomBytes(24).toString("base64url");
    const [row] = await tx.db
      .insert(invitations)
      .values({
        hash: sha256(link),
        email,
        role,
        invitedBy: tx.caller.id,
        createdAt: tx.clock.sql(),
        expiresAt: new Date(tx.clock.now() + VALID_MS),
      })
      .returning();
    if (!row) throw new Error("The invitation was not stored.");
    recordAudit(tx, { action: "invitation.created", actor: tx.caller, subject: row.id, detail: { email, role } });
    return { ...describe(row), url: `${tx.caller.baseUrl}/invite/${link}` };
  });
}

export async function revokeInvitation(ctx: Context<Person>, id: string): Promise<Invitation | null> {
  if (!isId(id)) return null;
  return asOwner(ctx, async (tx) => {
    const [row] = await tx.db.delete(invitations).where(eq(invitations.id, id)).returning();
    if (!row) return null;
    const detail = { email: row.email, role: row.role };
    recordAudit(tx, { action: "invitation.revoked", actor: tx.caller, subject: id, detail });
    return describe(row);
  });
}

async function findOpen(ctx: Context, which: SQL) {
  const [found] = await ctx.db
    .select({ id: invitations.id, email: invitations.email, role: invitations.role, invitedBy: people.name })
    .from(invitations)
    .innerJoin(people, eq(people.id, invitations.invitedBy))
    .where(and(which, isOpen(ctx)));
  return found ?? null;
}

/** Looking does not use the link up, so a link preview cannot. */
export const readInvitation = (ctx: Context, link: string) => findOpen(ctx, eq(invitations.hash, sha256(link)));

export const openInvitationFor = (ctx: Context, email: string) => findOpen(ctx, eq(invitations.email, email));

/** Null if the link is unknown, used, revoked or expired. */
export async function acceptInvitation(ctx: Context, { link, name, password }: Acceptance): Promise<Member | null> {
  requirePasswords(ctx);
  // Checked before the slow hash too, so that a stranger cannot make the server do that work.
  if (!(await readInvitation(ctx, link))) return null;
  const passwordHash = await hashPassword(password);
  return transact(ctx, "main", async (tx) => {
    await lockPeople(tx);
    const found = await readInvitation(tx, link);
    return found && join(tx, found, { name, passwordHash });
  });
}

/** Uses up the invitation. Call it under `lockPeople`. */
export async function join(
  tx: Tx,
  found: NonNullable<Awaited<ReturnType<typeof findOpen>>>,
  { name, passwordHash }: { name: string; passwordHash: string | null },
): Promise<Member> {
  const { id, email, role, invitedBy } = found;
  await tx.db.delete(invitations).where(eq(invitations.id, id));
  const [person] = await tx.db
    .insert(people)
    .values({ email, name, role, passwordHash, createdAt: tx.clock.sql() })
    .returning(memberColumns);
  if (!person) throw new Error("The person was not stored.");
  tx.announce(CHANGED);
  const detail = { email, role, invitation: id, invitedBy };
  recordAudit(tx, {
    action: "person.joined",
    actor: { kind: "person", ...person },
    subject: person.id,
    detail,
  });
  return person;
}
