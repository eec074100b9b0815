import { eq, inArray, lt, sql } from "drizzle-orm";
import { db } from "@/db/database";
import { signInAttempts } from "@/db/schema/access";
import { sha256 } from "@/lib/protocol/audit-chain";

const WINDOW_MS = 15 * 60_000;

/**
 * The tight allowance is per account and address, so that a stranger's guesses do not lock the owner out at once.
 * An address can be forged, so the account has a cap of its own, and so has an address that tries many accounts.
 */
function allowances(email: string, address: string) {
  return [
    { key: sha256(`account at address ${email} ${address}`), max: 8 },
    { key: sha256(`account ${email}`), max: 30 },
    { key: sha256(`address ${address}`), max: 100 },
  ] as const;
}

/** Counts an attempt before the password is checked, so that parallel guesses are counted too. */
export async function mayAttempt(email: string, address: string): Promise<boolean> {
  const now = new Date();
  await db().delete(signInAttempts).where(lt(signInAttempts.resetsAt, now));
  for (const { key, max } of allowances(email, address)) {
    const [row] = await db()
      .insert(signInAttempts)
      .values({ key, count: 1, resetsAt: new Date(now.getTime() + WINDOW_MS) })
      .onConflictDoUpdate({ target: signInAttempts.key, set: { count: sql`${signInAttempts.count} + 1` } })
      .returning();
    if ((row?.count ?? 0) > max) return false;
  }
  return true;
}

/** After a right password. The address gets back only this attempt, or one account would buy guesses at the others. */
export async function forgetAttempts(email: string, address: string): Promise<void> {
  const [atAddress, ofAccount, ofAddress] = allowances(email, address);
  await db()
    .delete(signInAttempts)
    .where(inArray(signInAttempts.key, [atAddress.key, ofAccount.key]));
  await db()
    .update(signInAttempts)
    .set({ count: sql`${signInAttempts.count} - 1` })
    .where(eq(signInAttempts.key, ofAddress.key));
}
