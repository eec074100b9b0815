import { inArray, lt, sql } from "drizzle-orm";
import { signInAttempts } from "@/db/schema/access";
import type { Context } from "@/lib/server/context/context";
import { sha256 } from "@/lib/text/hash";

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

/** A code names no account, so all guesses share one cap. */
const codeAllowances = (address: string) => [
  { key: sha256(`code at address ${address}`), max: 8 },
  { key: sha256("code"), max: 100 },
];

export const mayAttempt = (ctx: Context, email: string, address: string) => count(ctx, allowances(email, address));
export const mayAttemptCode = (ctx: Context, address: string) => count(ctx, codeAllowances(address));

/** Counts an attempt before it is checked, so that parallel guesses are counted too. */
async function count(ctx: Context, against: readonly { key: string; max: number }[]): Promise<boolean> {
  const now = ctx.clock.date();
  await ctx.db.delete(signInAttempts).where(lt(signInAttempts.resetsAt, now));
  for (const { key, max } of against) {
    const [row] = await ctx.db
      .insert(signInAttempts)
      .values({ key, count: 1, resetsAt: new Date(now.getTime() + WINDOW_MS) })
      .onConflictDoUpdate({ target: signInAttempts.key, set: { count: sql`${signInAttempts.count} + 1` } })
      .returning();
    if ((row?.count ?? 0) > max) return false;
  }
  return true;
}

/** After a right password. The address gets back only this attempt, or one account would buy guesses at the others. */
export async function forgetAttempts(ctx: Context, email: string, address: string): Promise<void> {
  const [atAddress, ofAccount, ofAddress] = allowances(email, address);
  await ctx.db.delete(signInAttempts).where(inArray(signInAttempts.key, [atAddress.key, ofAccount.key]));
  await giveBack(ctx, [ofAddress]);
}

export const forgetCodeAttempt = (ctx: Context, address: string) => giveBack(ctx, codeAllowances(address));

async function giveBack(ctx: Context, to: { key: string }[]): Promise<void> {
  const keys = to.map(({ key }) => key);
  await ctx.db
    .update(signInAttempts)
    .set({ count: sql`${signInAttempts.count} - 1` })
    .where(inArray(signInAttempts.key, keys));
}
