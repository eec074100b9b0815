import { and, eq, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/pg-core";
import type { requests } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import type { ApprovalRequest } from "@/lib/core/rules/choose";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";

type Stored = Pick<typeof requests.$inferSelect, "runId" | "asked" | "masked">;

/** No rule answers a question, a prompt that only its terminal can answer, or a request that names its approvers. */
export const isForRules = ({ asked }: Stored) => asked.kind === "approval" && !asked.terminalOnly && !asked.approvers;

/** Gives what rules see of a request in one of these runs. A subagent with no folder of its own works in its parent's. */
export async function approvalReader(ctx: Context, runIds: string[]): Promise<(row: Stored) => ApprovalRequest> {
  const parent = alias(runs, "parent");
  const found = await ctx.db
    .select({
      id: runs.id,
      root: sql<string | null>`coalesce(${runs.summary}->>'folder', ${parent.summary}->>'folder')`,
    })
    .from(runs)
    .leftJoin(parent, eq(parent.id, runs.parentId))
    .where(and(projectInScope(ctx, runs.projectId), amongIds(runs.id, [...new Set(runIds)])));
  const roots = new Map(found.map(({ id, root }) => [id, root ?? undefined]));
  return ({ runId, asked: { action, cwd, uncertainCd }, masked }) => ({
    action,
    masked,
    cwd,
    uncertainCd,
    root: roots.get(runId),
  });
}
