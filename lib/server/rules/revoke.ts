import { and, eq, isNull } from "drizzle-orm";
import { rules } from "@/db/schema/rules";
import { isId } from "@/db/sql";
import type { Rule } from "@/lib/protocol/rules";
import { recordAudit } from "@/lib/server/audit/record";
import type { Person } from "@/lib/server/context/caller";
import type { Context, Tx } from "@/lib/server/context/context";
import { mayActIn, mayMakeRulesIn } from "@/lib/server/context/project-roles";
import { projectInScope } from "@/lib/server/context/scope";
import { transact } from "@/lib/server/context/transact";
import { CHANGED } from "@/lib/server/platform/bus";
import { HttpError } from "@/lib/server/platform/problem";
import { getRule } from "./read";
import { findTwins } from "./twins";

/** Where only owners make rules, a reviewer may still end one that approves, since that only brings the question back. */
export const mayRevoke = (person: Person, { project, outcome }: Pick<Rule, "project" | "outcome">) =>
  outcome === "approved" ? mayActIn(person, project) : mayMakeRulesIn(person, project);

export async function revoke(tx: Tx<Person>, id: string): Promise<void> {
  const [revoked] = await tx.db
    .update(rules)
    .set({ revokedAt: tx.clock.date(), revokedBy: tx.caller.name })
    .where(and(projectInScope(tx, rules.projectId), eq(rules.id, id), isNull(rules.revokedAt)))
    .returning();
  const rule = revoked && (await getRule(tx, id));
  if (!rule) return;
  if (!mayRevoke(tx.caller, rule)) {
    throw new HttpError(403, "forbidden", `Only owners revoke a rule that rejects in ${rule.project}. Ask one.`);
  }
  tx.announce(CHANGED);
  const detail = { project: rule.project, name: rule.name, answered: rule.answered };
  recordAudit(tx, { action: "rule.revoked", actor: tx.caller, subject: id, runId: rule.run?.id, detail });
}

/** Also revokes the rule's twins, which a database of version 0.1.0 may hold. Revoking again changes nothing. */
export async function revokeRule(ctx: Context<Person>, id: string): Promise<Rule | null> {
  if (!isId(id)) return null;
  return transact(ctx, "decisions", async (tx) => {
    const [rule] = await tx.db
      .select()
      .from(rules)
      .where(and(projectInScope(tx, rules.projectId), eq(rules.id, id), isNull(rules.revokedAt)));
    const twins = rule ? await findTwins(tx, rule) : [];
    // Oldest first, as a request locks them, so that the two cannot deadlock. An expired rule is not among its twins.
    for (const one of new Set([...twins.map((twin) => twin.id), id])) await revoke(tx, one);
    return getRule(tx, id);
  });
}
