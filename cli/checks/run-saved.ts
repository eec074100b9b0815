import { savedPlan } from "./plan";
import { type CheckContext, type Reporter, runChecks, type Verdict } from "./run-checks";

/**
 * Runs a repository's saved checks at the top of the worktree around `folder`, printing nothing. It reports
 * `checks.started`, waits for any checks in the repository's other worktrees, and reports the `verdict`. Null if there
 * are no checks, or the signal cut them short.
 */
export async function runSavedChecks(run: Reporter, folder: string, context: CheckContext): Promise<Verdict | null> {
  const plan = savedPlan(folder);
  return plan && runChecks(run, plan, { quiet: true, ...context });
}
