import { and, eq, ne, sql } from "drizzle-orm";
import { db } from "@/db/database";
import { invitations, people, sessions, tokens } from "@/db/schema/access";
import { isId, LOCKS } from "@/db/sql";
import { type Tx, transact } from "@/db/transact";
import { CHANGED } from "@/db/wake";
import { recordAudit } from "@/lib/audit/record";
import { Refusal } from "@/lib/http/problem";
import type { Member, Role } from "@/lib/protocol/access";
import type { Person } from "./caller";
import { endSessions } from "./sessions";
import { endTokens } from "./tokens";

export const memberColumns = { id: people.id, name: people.name, email: people.email, role: people.role };

export const asMember = ({ id, name, email, role }: Member): Member => ({ id, name, email, role });

export const listPeople = (): Promise<Member[]> =>
  db().select(memberColumns).from(people).orderBy(people.createdAt, people.id);

/** Changes to who is here go one at a time, so that two owners cannot each remove the other. */
export async function lockPeople(tx: Tx): Promise<void> {
  await tx.execute(sql`select pg_advisory_xact_lock(${LOCKS.install})`);
}

/** A change to who is here, by someone who is still an owner once it is their turn. */
export function asOwner<T>(owner: Person, change: (tx: Tx) => Promise<T>): Promise<T> {
  return transact("main", async (tx) => {
    await lockPeople(tx);
    if ((await tx.$count(people, and(eq(people.id, owner.id), eq(people.role, "owner")))) === 0) {
      throw new Refusal(403, "forbidden", "You are no longer an owner. Ask one.");
    }
    tx.announce(CHANGED);
    return change(tx);
  });
}

export type Changed = { kind: "done"; person: Member } | { kind: "last_owner" } | { kind: "not_found" };

async function findPerson(tx: Tx, id: string): Promise<Member | undefined> {
  return isId(id) ? (await tx.select(memberColumns).from(people).where(eq(people.id, id)))[0] : undefined;
}

const isLastOwner = async (tx: Tx, { id, role }: Member) =>
  role === "owner" && (await tx.$count(people, and(eq(people.role, "owner"), ne(people.id, id)))) === 0;

export function changeRole(owner: Person, id: string, role: Role): Promise<Changed> {
  return asOwner<Changed>(owner, async (tx) => {
    const person = await findPerson(tx, id);
    if (!person) return { kind: "not_found" };
    if (person.role === role) return { kind: "done", person };
    if (await isLastOwner(tx, person)) return { kind: "last_owner" };
    await tx.update(people).set({ role }).where(eq(people.id, id));
    // A former owner could otherwise come back as one through a link of their own making.
    await tx.delete(invitations).where(eq(invitations.invitedBy, id));
    const detail = { name: person.name, email: person.email, before: person.role, after: role };
    await recordAudit(tx, { action: "person.role_changed", actor: owner, subject: id, detail });
    return { kind: "done", person: { ...person, role } };
  });
}

export function removePerson(owner: Person, id: string): Promise<Changed> {
  return asOwner<Changed>(owner, async (tx) => {
    const person = await findPerson(tx, id);
    if (!person) return { kind: "not_found" };
    if (await isLastOwner(tx, person)) return { kind: "last_owner" };
    await endTokens(tx, eq(tokens.personId, id));
    await endSessions(tx, eq(sessions.personId, id));
    await tx.delete(people).where(eq(people.id, id));
    const detail = { name: person.name, email: person.email, role: person.role };
    await recordAudit(tx, { action: "person.removed", actor: owner, subject: id, detail });
    return { kind: "done", person };
  });
}
