import { and, eq, gt, inArray, isNull, or } from "drizzle-orm";
import { rules } from "@/db/schema/rules";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { selfAndAncestorsOf } from "@/lib/server/runs/family";

export type RuleRow = typeof rules.$inferSelect;

export const isActive = (ctx: Context) =>
  and(isNull(rules.revokedAt), or(isNull(rules.expiresAt), gt(rules.expiresAt, ctx.clock.date())));

/** A run's reject rules bind its descendants too, or starting a subagent would be a way around them. */
export function rulesInForce(ctx: Context, run: { id: string; projectId: string }) {
  const inherited = and(eq(rules.outcome, "rejected"), inArray(rules.runId, selfAndAncestorsOf(run.id)));
  return ctx.db
    .select()
    .from(rules)
    .where(
      and(
        projectInScope(ctx, rules.projectId),
        eq(rules.projectId, run.projectId),
        isActive(ctx),
        or(isNull(rules.runId), eq(rules.runId, run.id), inherited),
      ),
    )
    .orderBy(rules.createdAt, rules.id);
}
