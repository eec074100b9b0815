import { and, eq, isNotNull, ne, or } from "drizzle-orm";
import { pairings, people, sessions } from "@/db/schema/access";
import type { Member, NowShows, PasswordChange } from "@/lib/protocol/access";
import { recordAudit } from "@/lib/server/audit/record";
import type { Context } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { CHANGED } from "@/lib/server/platform/bus";
import type { Person } from "../context/caller";
import { hashPassword, isPassword, requirePasswords } from "./passwords";
import { asMember } from "./people";
import { endSessions } from "./sessions";
import { forgetAttempts, mayAttempt } from "./throttle";

export function changeName(ctx: Context<Person>, name: string): Promise<Member> {
  return transact(ctx, "main", async (tx) => {
    if (name !== tx.caller.name) {
      await tx.db.update(people).set({ name }).where(eq(people.id, tx.caller.id));
      tx.announce(CHANGED);
      const detail = { before: tx.caller.name, after: name };
      recordAudit(tx, { action: "person.renamed", actor: tx.caller, subject: tx.caller.id, detail });
    }
    return asMember({ ...tx.caller, name });
  });
}

export const hasPassword = async (ctx: Context<Person>) =>
  (await ctx.db.$count(people, and(eq(people.id, ctx.caller.id), isNotNull(people.passwordHash)))) > 0;

/** Signs out the person's other browsers. Guesses at the current password are throttled as at sign-in. */
export async function changePassword(
  ctx: Context<Person>,
  { current, password }: PasswordChange,
): Promise<"done" | "wrong_password" | "no_password" | "throttled"> {
  requirePasswords(ctx);
  if (!(await hasPassword(ctx))) return "no_password";
  const { id, email, via } = ctx.caller;
  if (!(await mayAttempt(ctx, email, via.id))) return "throttled";
  const [stored] = await ctx.db.select({ hash: people.passwordHash }).from(people).where(eq(people.id, id));
  const oldHash = stored?.hash;
  if (!oldHash || !(await isPassword(current, oldHash))) return "wrong_password";
  await forgetAttempts(ctx, email, via.id);
  const passwordHash = await hashPassword(password);
  return transact(ctx, "main", async (tx) => {
    // A recovery that came in between must not be undone by whoever knew the old password.
    const unchanged = and(eq(people.id, id), eq(people.passwordHash, oldHash));
    const changed = await tx.db.update(people).set({ passwordHash }).where(unchanged).returning({ id: people.id });
    if (changed.length === 0) return "wrong_password";
    await endSessions(tx, and(eq(sessions.personId, id), ne(sessions.id, via.id)));
    await tx.db.delete(pairings).where(or(eq(pairings.sessionId, via.id), eq(pairings.personId, id)));
    recordAudit(tx, { action: "person.password_changed", actor: tx.caller, subject: id, detail: {} });
    return "done";
  });
}

/** Kept with the person, so that their devices and the badge that a push sets all agree. */
export function chooseNow(ctx: Context<Person>, nowShows: NowShows): Promise<void> {
  return transact(ctx, "decisions", async (tx) => {
    await tx.db.update(people).set({ nowShows }).where(eq(people.id, tx.caller.id));
    tx.announce(CHANGED);
  });
}
