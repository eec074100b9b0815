import { and, eq } from "drizzle-orm";
import { projects } from "@/db/schema/access";
import { runs } from "@/db/schema/runs";
import { isId } from "@/db/sql";
import { type ChosenLimits, replacing, withChange } from "@/lib/core/limits";
import { FOLD_VERSION, newRunState } from "@/lib/core/state/run-state";
import type { RunLimits } from "@/lib/protocol/events";
import type { LimitsChange, LimitsReport } from "@/lib/protocol/projects";
import { recordAudit } from "@/lib/server/audit/record";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { transact } from "@/lib/server/context/transact";
import { saveLimitState } from "@/lib/server/runs/log/limit-state";
import type { LockedRun } from "@/lib/server/runs/log/lock";
import { writeRun } from "@/lib/server/runs/log/write";
import { ancestorsOf, chosenFor, limitsOf, NO_LIMIT_STATE } from "./applying";
import { spentBy } from "./spent";

export async function getLimits(ctx: Context, id: string): Promise<LimitsReport | null> {
  if (!isId(id)) return null;
  const { fold, foldVersion, parentId, limitState } = runs;
  const [run] = await ctx.db
    .select({ id: runs.id, fold, foldVersion, parentId, limitState, projectSettings: projects.settings })
    .from(runs)
    .innerJoin(projects, eq(projects.id, runs.projectId))
    .where(and(eq(runs.id, id), projectInScope(ctx, runs.projectId)));
  if (!run) return null;
  const state = (run.foldVersion === FOLD_VERSION && run.fold) || newRunState();
  const { spent, cost } = await spentBy(ctx, run, state);
  return { limits: limitsOf(run, state, await ancestorsOf(ctx, run)), spent, cost };
}

async function choose(
  ctx: Context<Person>,
  id: string,
  limits: LimitsChange,
  choice: (run: LockedRun, reported: RunLimits) => ChosenLimits,
): Promise<LimitsReport | null> {
  if (!isId(id)) return null;
  await transact(ctx, "main", (tx) =>
    writeRun(tx, id, async ({ run }) => {
      const chosen = choice(run, run.fold?.facts.limits ?? {});
      await saveLimitState(tx, run, { ...(run.limitState ?? NO_LIMIT_STATE), chosen }, tx.clock.date());
      const detail = { run: run.key, before: run.summary?.limits, limits };
      recordAudit(tx, { action: "limits.changed", actor: tx.caller, subject: id, runId: id, detail });
    }),
  );
  return getLimits(ctx, id);
}

/** Leaves the run with just these limits. */
export const setLimits = (ctx: Context<Person>, id: string, limits: RunLimits) =>
  choose(ctx, id, limits, (run, reported) => replacing(run.projectSettings.limits ?? {}, limits, reported));

export const changeLimits = (ctx: Context<Person>, id: string, change: LimitsChange) =>
  choose(ctx, id, change, (run, reported) => withChange(chosenFor(run), change, reported));
