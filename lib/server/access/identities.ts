import { and, eq, isNotNull, ne } from "drizzle-orm";
import { invitations, pairings, people, sessions } from "@/db/schema/access";
import { isId } from "@/db/sql";
import type { Refusal } from "@/lib/present/sign-on-refusal";
import type { Member } from "@/lib/protocol/access";
import { recordAudit } from "@/lib/server/audit/record";
import type { Person } from "@/lib/server/context/caller";
import type { Context, Tx } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { CHANGED } from "@/lib/server/platform/bus";
import { deviceName } from "./device-name";
import { join, openInvitationFor } from "./invitations";
import { asOwner, lockPeople, memberColumns } from "./people";
import { type Browser, endSessions, startSession } from "./sessions";

/** `reason` is for the log. */
export interface Refused {
  refusal: Refusal;
  reason: string;
}

export interface VerifiedProfile {
  email: string;
  name: string;
}

/** An account at a provider. Unlike its address, this is never given to someone else. */
export interface Identity {
  issuer: string;
  subject: string;
}

export async function personWith(ctx: Context, { issuer, subject }: Identity): Promise<Member | undefined> {
  const linked = and(eq(people.oidcIssuer, issuer), eq(people.oidcSubject, subject));
  return (await ctx.db.select(memberColumns).from(people).where(linked))[0];
}

async function joinByAddress(tx: Tx, { email, name }: VerifiedProfile): Promise<Member | Refused> {
  const invitation = await openInvitationFor(tx, email);
  if (invitation) return join(tx, invitation, { name, passwordHash: null });
  return (await tx.db.$count(invitations, eq(invitations.email, email))) > 0
    ? { refusal: "invitation_expired", reason: `The invitation for ${email} has expired.` }
    : { refusal: "uninvited", reason: `${email} is not invited.` };
}

/** The only time that an address counts: it links the identity to someone who is here or invited, and has none yet. */
async function linkByAddress(tx: Tx, identity: Identity, profile: VerifiedProfile | null): Promise<Member | Refused> {
  if (!profile) return { refusal: "unverified", reason: `The subject ${identity.subject} has no verified address.` };
  const { email } = profile;
  const [existing] = await tx.db
    .select({ person: memberColumns, subject: people.oidcSubject })
    .from(people)
    .where(eq(people.email, email));
  if (existing?.subject) {
    const detail = { email, ...identity };
    recordAudit(tx, {
      action: "person.sign_in_refused",
      actor: { kind: "server" },
      subject: existing.person.id,
      detail,
    });
    return { refusal: "other_account", reason: `${email} is linked to another issuer or subject.` };
  }
  const person = existing?.person ?? (await joinByAddress(tx, profile));
  if ("refusal" in person) return person;
  await tx.db
    .update(people)
    .set({ oidcIssuer: identity.issuer, oidcSubject: identity.subject })
    .where(eq(people.id, person.id));
  const actor = { kind: "person", ...person } as const;
  recordAudit(tx, { action: "person.identity_linked", actor, subject: person.id, detail: { ...identity } });
  return person;
}

/** Starts a session for someone whom the provider has vouched for, if they belong here. */
export function admit(
  ctx: Context,
  identity: Identity,
  profile: VerifiedProfile | null,
  browser: Browser,
): Promise<{ sessionId: string } | Refused> {
  return transact(ctx, "main", async (tx) => {
    await lockPeople(tx);
    const person = (await personWith(tx, identity)) ?? (await linkByAddress(tx, identity, profile));
    if ("refusal" in person) return person;
    const sessionId = await startSession(tx, person.id, browser);
    tx.announce(CHANGED);
    const detail = { issuer: identity.issuer, device: deviceName(browser.userAgent) };
    recordAudit(tx, { action: "person.signed_in", actor: { kind: "person", ...person }, subject: person.id, detail });
    return { sessionId };
  });
}

/** The ids of those who are linked to an identity. */
export async function linkedPeople(ctx: Context): Promise<string[]> {
  const rows = await ctx.db.select({ id: people.id }).from(people).where(isNotNull(people.oidcSubject));
  return rows.map(({ id }) => id);
}

/** The person's next single sign-on goes by their address again. Their browsers may be the old account's, so they are signed out. */
export async function unlinkIdentity(ctx: Context<Person>, id: string): Promise<Member | null> {
  if (!isId(id)) return null;
  return asOwner(ctx, async (tx) => {
    const [found] = await tx.db
      .select({ person: memberColumns, issuer: people.oidcIssuer, subject: people.oidcSubject })
      .from(people)
      .where(eq(people.id, id));
    if (!found) return null;
    const { person, ...identity } = found;
    if (!identity.subject) return person;
    await tx.db.update(people).set({ oidcIssuer: null, oidcSubject: null }).where(eq(people.id, id));
    await endSessions(tx, and(eq(sessions.personId, id), ne(sessions.id, tx.caller.via.id)));
    await tx.db.delete(pairings).where(eq(pairings.personId, id));
    const detail = { name: person.name, email: person.email, ...identity };
    recordAudit(tx, { action: "person.identity_unlinked", actor: tx.caller, subject: id, detail });
    return person;
  });
}
