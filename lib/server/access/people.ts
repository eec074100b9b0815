import { and, eq, ne, sql } from "drizzle-orm";
import { invitations, people, sessions, tokens } from "@/db/schema/access";
import { isId, LOCKS } from "@/db/sql";
import type { Member, Role } from "@/lib/protocol/access";
import { recordAudit } from "@/lib/server/audit/record";
import type { Context, Tx } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { changingRoles } from "@/lib/server/live/access-changes";
import { CHANGED } from "@/lib/server/platform/bus";
import { HttpError } from "@/lib/server/platform/problem";
import type { Person } from "../context/caller";
import { endSessions } from "./sessions";
import { endTokens } from "./tokens";

export const memberColumns = { id: people.id, name: people.name, email: people.email, role: people.role };

export const asMember = ({ id, name, email, role }: Member): Member => ({ id, name, email, role });

export const listPeople = (ctx: Context): Promise<Member[]> =>
  ctx.db.select(memberColumns).from(people).orderBy(people.createdAt, people.id);

/** Changes to who is here go one at a time, so that two owners cannot each remove the other. */
export async function lockPeople(tx: Tx): Promise<void> {
  await tx.db.execute(sql`select pg_advisory_xact_lock(${LOCKS.install})`);
}

/** A change to who is here, by someone who is still an owner once it is their turn. */
export function asOwner<T>(ctx: Context<Person>, change: (tx: Tx<Person>) => Promise<T>): Promise<T> {
  return transact(ctx, "main", async (tx) => {
    await lockPeople(tx);
    if ((await tx.db.$count(people, and(eq(people.id, tx.caller.id), eq(people.role, "owner")))) === 0) {
      throw new HttpError(403, "forbidden", "You are no longer an owner. Ask one.");
    }
    tx.announce(CHANGED);
    return change(tx);
  });
}

export type Changed = { kind: "done"; person: Member } | { kind: "last_owner" } | { kind: "not_found" };

async function findPerson(tx: Tx, id: string): Promise<Member | undefined> {
  return isId(id) ? (await tx.db.select(memberColumns).from(people).where(eq(people.id, id)))[0] : undefined;
}

const isLastOwner = async (tx: Tx, { id, role }: Member) =>
  role === "owner" && (await tx.db.$count(people, and(eq(people.role, "owner"), ne(people.id, id)))) === 0;

export function changeRole(ctx: Context<Person>, id: string, role: Role): Promise<Changed> {
  return asOwner<Changed>(ctx, async (tx) => {
    const person = await findPerson(tx, id);
    if (!person) return { kind: "not_found" };
    if (person.role === role) return { kind: "done", person };
    if (await isLastOwner(tx, person)) return { kind: "last_owner" };
    await changingRoles(tx, async () => {
      await tx.db.update(people).set({ role }).where(eq(people.id, id));
    });
    // A former owner could otherwise come back as one through a link of their own making.
    await tx.db.delete(invitations).where(eq(invitations.invitedBy, id));
    const detail = { name: person.name, email: person.email, before: person.role, after: role };
    recordAudit(tx, { action: "person.role_changed", actor: tx.caller, subject: id, detail });
    return { kind: "done", person: { ...person, role } };
  });
}

export function removePerson(ctx: Context<Person>, id: string): Promise<Changed> {
  return asOwner<Changed>(ctx, async (tx) => {
    const person = await findPerson(tx, id);
    if (!person) return { kind: "not_found" };
    if (await isLastOwner(tx, person)) return { kind: "last_owner" };
    await endTokens(tx, eq(tokens.personId, id));
    await endSessions(tx, eq(sessions.personId, id));
    await tx.db.delete(people).where(eq(people.id, id));
    const detail = { name: person.name, email: person.email, role: person.role };
    recordAudit(tx, { action: "person.removed", actor: tx.caller, subject: id, detail });
    return { kind: "done", person };
  });
}
