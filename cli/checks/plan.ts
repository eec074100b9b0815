import { type Place, placeOf, savedChecks } from "@/cli/saved-checks/store";

export interface Check {
  name: string;
  command: string;
  pattern?: RegExp;
  timeoutSeconds?: number;
}

export interface CheckPlan {
  checks: Check[];
  /** Where they were saved for. Such checks run at the top of the worktree, in one worktree at a time. */
  saved?: Place;
  junit: string[];
  timeoutSeconds: number | undefined;
  allowEmpty: boolean;
}

/** Set for a saved check, which would wait for its own lock if it ran the saved checks. */
export const IN_SAVED_CHECK = "LOOPWATCH_SAVED_CHECK";

/** Null if the repository around the folder has no checks. Throws if their file cannot be used. */
export function savedPlan(folder: string): CheckPlan | null {
  const checks = savedChecks(folder);
  const saved = placeOf(folder);
  if (!saved || checks.length === 0) return null;
  return { checks, saved, junit: [], timeoutSeconds: undefined, allowEmpty: false };
}
