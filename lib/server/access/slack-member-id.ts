import { and, eq, sql } from "drizzle-orm";
import { people } from "@/db/schema/access";
import { recordAudit } from "@/lib/server/audit/record";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { CHANGED } from "@/lib/server/platform/bus";

export async function getSlackMemberId(ctx: Context<Person>): Promise<string | null> {
  const [person] = await ctx.db.select({ id: people.slackMemberId }).from(people).where(eq(people.id, ctx.caller.id));
  return person?.id ?? null;
}

export function setSlackMemberId(ctx: Context<Person>, slackMemberId: string | null): Promise<void> {
  return transact(ctx, "main", async (tx) => {
    const { id } = tx.caller;
    const differs = and(eq(people.id, id), sql`${people.slackMemberId} is distinct from ${slackMemberId}::text`);
    const changed = await tx.db.update(people).set({ slackMemberId }).where(differs).returning({ id: people.id });
    if (changed.length === 0) return;
    tx.announce(CHANGED);
    recordAudit(tx, { action: "person.slack_changed", actor: tx.caller, subject: id, detail: { slackMemberId } });
  });
}
