import { changeSince } from "../progress/trees";
import { verificationOf } from "../progress/verification";
import type { RunState } from "../state/run-state";
import { acceptedProgress } from "../state/weakened-tests";
import { doubtOfChanges } from "../state/weakening";

const checksOfTrees = ({ progress }: RunState) =>
  progress.reported.flatMap(({ checks }) => checks).filter(({ tree }) => tree !== undefined);

function doubtOf(run: RunState): string | null {
  const { progress, weakening, dismissed, work } = run;
  // Without a snapshot, weakened checks are only a guess from edits, which is shown and withholds nothing.
  if (!progress.snapshot) return null;
  if (work.isInDoubt && checksOfTrees(run).length > 0)
    return "The checks passed, but the files could not be looked at since";
  return doubtOfChanges(weakening, dismissed);
}

export const verificationOfRun = (run: RunState) => verificationOf(acceptedProgress(run), doubtOf(run));

/** An edit that was guessed from a tool call stands against a pass, and a snapshot of the same tree would clear it. */
export const wantsSnapshot = (run: RunState) =>
  checksOfTrees(run).some(
    (check) => check.ok && (changeSince(run.progress, check) === "edit" || Boolean(run.progress.editing?.length)),
  );
