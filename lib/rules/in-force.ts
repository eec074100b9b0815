import { and, eq, gt, inArray, isNull, or } from "drizzle-orm";
import type { Db } from "@/db/database";
import { rules } from "@/db/schema/rules";
import { lineOf } from "@/lib/runs/family";

export type RuleRow = typeof rules.$inferSelect;

export const isActive = () =>
  and(isNull(rules.revokedAt), or(isNull(rules.expiresAt), gt(rules.expiresAt, new Date())));

/** A run's reject rules bind its descendants too, or starting a subagent would be a way around them. */
export function rulesInForce(from: Db, run: { id: string; projectId: string }) {
  const inherited = and(eq(rules.outcome, "rejected"), inArray(rules.runId, lineOf(run.id)));
  return from
    .select()
    .from(rules)
    .where(
      and(eq(rules.projectId, run.projectId), isActive(), or(isNull(rules.runId), eq(rules.runId, run.id), inherited)),
    )
    .orderBy(rules.createdAt, rules.id);
}
