import { and, eq, ne } from "drizzle-orm";
import { db } from "@/db/database";
import { pairings, people, sessions } from "@/db/schema/access";
import { transact } from "@/db/transact";
import { CHANGED } from "@/db/wake";
import { recordAudit } from "@/lib/audit/record";
import type { Member, PasswordChange } from "@/lib/protocol/access";
import type { Person } from "./caller";
import { hashPassword, isPassword } from "./passwords";
import { asMember } from "./people";
import { endSessions } from "./sessions";
import { forgetAttempts, mayAttempt } from "./throttle";

export function changeName(person: Person, name: string): Promise<Member> {
  return transact("main", async (tx) => {
    if (name !== person.name) {
      await tx.update(people).set({ name }).where(eq(people.id, person.id));
      tx.announce(CHANGED);
      const detail = { before: person.name, after: name };
      await recordAudit(tx, { action: "person.renamed", actor: person, subject: person.id, detail });
    }
    return asMember({ ...person, name });
  });
}

/** Signs out the person's other browsers. Guesses at the current password are throttled as at sign-in. */
export async function changePassword(
  person: Person,
  { current, password }: PasswordChange,
): Promise<"done" | "wrong_password" | "throttled"> {
  const { id, email, via } = person;
  if (!(await mayAttempt(email, via.id))) return "throttled";
  const [stored] = await db().select({ hash: people.passwordHash }).from(people).where(eq(people.id, id));
  if (!stored || !(await isPassword(current, stored.hash))) return "wrong_password";
  await forgetAttempts(email, via.id);
  const passwordHash = await hashPassword(password);
  return transact("main", async (tx) => {
    // A recovery that came in between must not be undone by whoever knew the old password.
    const unchanged = and(eq(people.id, id), eq(people.passwordHash, stored.hash));
    const changed = await tx.update(people).set({ passwordHash }).where(unchanged).returning({ id: people.id });
    if (changed.length === 0) return "wrong_password";
    await endSessions(tx, and(eq(sessions.personId, id), ne(sessions.id, via.id)));
    await tx.delete(pairings).where(eq(pairings.sessionId, via.id));
    await recordAudit(tx, { action: "person.password_changed", actor: person, subject: id, detail: {} });
    return "done";
  });
}
