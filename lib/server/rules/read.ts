import { and, desc, eq, isNotNull, isNull, lte, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { projects } from "@/db/schema/access";
import { ruleDecisions, rules } from "@/db/schema/rules";
import { runs } from "@/db/schema/runs";
import type { List } from "@/lib/protocol/fields";
import type { RulesQuery } from "@/lib/protocol/operations/rules";
import type { Rule } from "@/lib/protocol/rules";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { pageOf, readCursor } from "@/lib/server/platform/paging";
import { isActive, type RuleRow } from "./in-force";

function statusOf(ctx: Context, { revokedAt, expiresAt }: RuleRow): Rule["status"] {
  if (revokedAt) return "revoked";
  return expiresAt && expiresAt.getTime() <= ctx.clock.now() ? "expired" : "active";
}

async function selectRules(ctx: Context, where: SQL | undefined, limit: number): Promise<Rule[]> {
  const found = await ctx.db
    .select({
      row: rules,
      project: projects.name,
      run: { id: runs.id, key: runs.key },
      title: sql<string | null>`${runs.summary}->>'title'`,
      answered: sql<number>`(select count(*)::int from ${ruleDecisions} where ${ruleDecisions.ruleId} = ${rules.id})`,
    })
    .from(rules)
    .innerJoin(projects, eq(projects.id, rules.projectId))
    .leftJoin(runs, eq(runs.id, rules.runId))
    .where(and(projectInScope(ctx, rules.projectId), where))
    .orderBy(desc(rules.createdAt), desc(rules.id))
    .limit(limit);
  return found.map(({ row, project, run, title, answered }) => ({
    id: row.id,
    project,
    run: run && { ...run, title: title ?? run.key },
    name: row.name,
    outcome: row.outcome,
    match: row.match,
    note: row.note,
    status: statusOf(ctx, row),
    createdBy: row.createdBy,
    createdAt: row.createdAt.toISOString(),
    expiresAt: row.expiresAt?.toISOString() ?? null,
    revokedBy: row.revokedBy,
    revokedAt: row.revokedAt?.toISOString() ?? null,
    answered,
  }));
}

export async function getRule(ctx: Context, id: string): Promise<Rule | null> {
  return (await selectRules(ctx, eq(rules.id, id), 1))[0] ?? null;
}

export async function listRules(ctx: Context, { project, status, cursor, limit }: RulesQuery): Promise<List<Rule>> {
  const before = readCursor(cursor, z.tuple([z.iso.datetime(), z.uuid()]));
  const byStatus = {
    active: isActive(ctx),
    expired: and(isNull(rules.revokedAt), lte(rules.expiresAt, ctx.clock.date())),
    revoked: isNotNull(rules.revokedAt),
  };
  const where = and(
    project === undefined ? undefined : eq(projects.name, project),
    status && byStatus[status],
    before ? sql`(${rules.createdAt}, ${rules.id}) < (${before[0]}::timestamptz, ${before[1]}::uuid)` : undefined,
  );
  const found = await selectRules(ctx, where, limit + 1);
  return pageOf(found, limit, { item: (rule) => rule, cursor: (rule) => [rule.createdAt, rule.id] });
}
