import { and, eq } from "drizzle-orm";
import { projects } from "@/db/schema/access";
import { requests } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import { isId } from "@/db/sql";
import { draftMatches } from "@/lib/core/rules/draft";
import type { RuleSource } from "@/lib/protocol/rules";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { approvalReader } from "./approvals";
import { rulesInForce } from "./in-force";

/** The narrowest rules that a request still lacks, or why there can be none. Null if there is no such request. */
export async function draftFromRequest(ctx: Context, id: string): Promise<RuleSource | null> {
  if (!isId(id)) return null;
  const [found] = await ctx.db
    .select({ row: requests, projectId: projects.id, project: projects.name, run: runs.key })
    .from(requests)
    .innerJoin(runs, eq(runs.id, requests.runId))
    .innerJoin(projects, eq(projects.id, runs.projectId))
    .where(and(projectInScope(ctx, runs.projectId), eq(requests.id, id)));
  if (!found) return null;
  const { row, projectId, project, run } = found;
  const approvalOf = await approvalReader(ctx, [row.runId]);
  const draft = row.approvers
    ? { why: "This request names its approvers, so no rule answers it." }
    : row.asked.kind === "approval"
      ? draftMatches(approvalOf(row), await rulesInForce(ctx, { id: row.runId, projectId }))
      : { why: "This is a question, and rules only decide approvals." };
  return { request: id, title: row.asked.title, pending: row.status === "pending", project, run, ...draft };
}
