import { and, eq, isNull } from "drizzle-orm";
import { rules } from "@/db/schema/rules";
import { isId } from "@/db/sql";
import { transact } from "@/db/transact";
import { CHANGED } from "@/db/wake";
import type { Person } from "@/lib/access/caller";
import { recordAudit } from "@/lib/audit/record";
import type { Rule } from "@/lib/protocol/rules";
import { getRule } from "./read";

/** Revoking again changes nothing. */
export async function revokeRule(person: Person, id: string): Promise<Rule | null> {
  if (!isId(id)) return null;
  return transact("decisions", async (tx) => {
    const [revoked] = await tx
      .update(rules)
      .set({ revokedAt: new Date(), revokedBy: person.name })
      .where(and(eq(rules.id, id), isNull(rules.revokedAt)))
      .returning();
    const rule = await getRule(tx, id);
    if (revoked && rule) {
      tx.announce(CHANGED);
      const detail = { project: rule.project, name: rule.name, answered: rule.answered };
      await recordAudit(tx, { action: "rule.revoked", actor: person, subject: id, runId: rule.run?.id, detail });
    }
    return rule;
  });
}
