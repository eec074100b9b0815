import { randomBytes } from "node:crypto";
import { and, eq, gt } from "drizzle-orm";
import { type Db, db } from "@/db/database";
import { invitations, people } from "@/db/schema/access";
import { isId } from "@/db/sql";
import { transact } from "@/db/transact";
import { CHANGED } from "@/db/wake";
import { recordAudit } from "@/lib/audit/record";
import type { Acceptance, Invitation, InvitationInput, Member } from "@/lib/protocol/access";
import { sha256 } from "@/lib/protocol/audit-chain";
import type { Person } from "./caller";
import { hashPassword } from "./passwords";
import { asOwner, lockPeople, memberColumns } from "./people";

const VALID_MS = 7 * 24 * 3_600_000;

const isOpen = () => gt(invitations.expiresAt, new Date());

function describe({ id, email, role, expiresAt }: typeof invitations.$inferSelect): Invitation {
  return { id, email, role, expiresAt: expiresAt.toISOString() };
}

export async function listInvitations(): Promise<Invitation[]> {
  const rows = await db().select().from(invitations).where(isOpen()).orderBy(invitations.createdAt, invitations.id);
  return rows.map(describe);
}

/** Null if someone here has that address already. */
export function invite(owner: Person, { email, role }: InvitationInput) {
  return asOwner(owner, async (tx) => {
    if ((await tx.$count(people, eq(people.email, email))) > 0) return null;
    await tx.delete(invitations).where(eq(invitations.email, email));
    const link = randomBytes(24).toString("base64url");
    const [row] = await tx
      .insert(invitations)
      .values({ hash: sha256(link), email, role, invitedBy: owner.id, expiresAt: new Date(Date.now() + VALID_MS) })
      .returning();
    if (!row) throw new Error("The invitation was not stored.");
    await recordAudit(tx, { action: "invitation.created", actor: owner, subject: row.id, detail: { email, role } });
    return { ...describe(row), url: `${owner.baseUrl}/invite/${link}` };
  });
}

export async function revokeInvitation(owner: Person, id: string): Promise<Invitation | null> {
  if (!isId(id)) return null;
  return asOwner(owner, async (tx) => {
    const [row] = await tx.delete(invitations).where(eq(invitations.id, id)).returning();
    if (!row) return null;
    const detail = { email: row.email, role: row.role };
    await recordAudit(tx, { action: "invitation.revoked", actor: owner, subject: id, detail });
    return describe(row);
  });
}

/** Looking does not use the link up, so a link preview cannot. */
export async function readInvitation(link: string, from: Db = db()) {
  const [found] = await from
    .select({ id: invitations.id, email: invitations.email, role: invitations.role, invitedBy: people.name })
    .from(invitations)
    .innerJoin(people, eq(people.id, invitations.invitedBy))
    .where(and(eq(invitations.hash, sha256(link)), isOpen()));
  return found ?? null;
}

/** Null if the link is unknown, used, revoked or expired. */
export async function acceptInvitation({ link, name, password }: Acceptance): Promise<Member | null> {
  // Checked before the slow hash too, so that a stranger cannot make the server do that work.
  if (!(await readInvitation(link))) return null;
  const passwordHash = await hashPassword(password);
  return transact("main", async (tx) => {
    await lockPeople(tx);
    const found = await readInvitation(link, tx);
    if (!found) return null;
    const { id, email, role, invitedBy } = found;
    await tx.delete(invitations).where(eq(invitations.id, id));
    const [person] = await tx.insert(people).values({ email, name, role, passwordHash }).returning(memberColumns);
    if (!person) throw new Error("The person was not stored.");
    tx.announce(CHANGED);
    const detail = { email, role, invitation: id, invitedBy };
    await recordAudit(tx, {
      action: "person.joined",
      actor: { kind: "person", ...person },
      subject: person.id,
      detail,
    });
    return person;
  });
}
