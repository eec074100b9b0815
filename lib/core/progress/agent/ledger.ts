// The latest result of each check that the agent or a subagent ran. `memory.derived` has one track for each.

import type { CheckScope, EventRef } from "@/lib/core/log";
import { applyResults, type Change } from "../apply-results";
import { keepBounded } from "../bounds";
import {
  type AgentTrack,
  type Check,
  isFailing,
  neverRan,
  newTrack,
  type ProgressMemory,
  type Result,
  type Track,
} from "../state";
import { workOf } from "../trees";
import { covers, effectOfPass, isSameCheck, isUnfiltered } from "./compare";

/** After this many steps without running a check again, the agent has moved on from it. */
const STEPS_REMEMBERED = 30;
/** A longer gap between two runs of a check is a break, or other work. */
const LONGEST_GAP_MS = 15 * 60_000;

export const findTrack = (memory: ProgressMemory, scope: CheckScope) =>
  memory.derived.findLast((track) => isSameCheck(track.scope, scope));

/** The failure may be over, and nothing shows whether it is. Without an edit in between it stands. */
export function lapse(memory: ProgressMemory, track: AgentTrack, ref: EventRef): void {
  if (!isFailing(track) || (track.checks[0]?.edits === memory.edits && !track.from)) return;
  track.lapsed = true;
  track.updated = ref;
}

/** Whether an earlier track still has something to say after this result. */
function outlasts(memory: ProgressMemory, earlier: AgentTrack, scope: CheckScope, result: Result, ref: EventRef) {
  const [check] = earlier.checks;
  if (!check || result.empty || result.missing || earlier.scope.isVerdict || scope.isVerdict) return true;
  // The agent has installed the missing runner, or taken another.
  if (neverRan(earlier)) return earlier.scope.kind !== scope.kind && !scope.umbrella;
  if (!result.ok) return !(result.counted && !result.blocked && covers(scope, earlier.scope));
  if (check.ok) return !covers(scope, earlier.scope);
  // CI judges what was pushed, which a failure with no edit since is newer than.
  if (scope.remote && !earlier.scope.remote && check.edits === memory.edits) return true;
  const effect = effectOfPass(scope, earlier.scope, check);
  if (effect === "doubtful") lapse(memory, earlier, ref);
  return effect !== "mended";
}

/** `from` is the subagent that ran it. */
export function record(memory: ProgressMemory, scope: CheckScope, given: Result, ref: EventRef, from?: string): Change {
  const track = findTrack(memory, scope) ?? { ...newTrack(null), scope, lastStep: 0, updated: ref, stalledMs: 0 };
  const [before] = track.checks;
  // A check keeps its first name, whatever options change how it prints.
  const result = { ...given, name: before?.name ?? given.name };
  const gapMs = Math.min(LONGEST_GAP_MS, ref.at - track.updated.at);
  track.scope = { ...track.scope, ...scope };
  const others = memory.derived.filter((one) => one !== track && outlasts(memory, one, track.scope, result, ref));
  memory.derived = [...others, track];
  if (result.ok && !result.empty && scope.kind === "tests" && isUnfiltered(scope)) memory.lost.agentFailure = false;

  // Tests come, go and move between files. Only those that leave a whole suite while it fails are suspect.
  if (before && (!isUnfiltered(scope) || (before.ok && before.droppedAfter === null))) before.expected = null;
  // The same failure with no edit in between starts no new round.
  const isRerun = before?.edits === memory.edits && before.hash === result.hash && !result.ok;
  const work = from || scope.remote ? undefined : workOf(memory);
  if (isRerun) before.work = work;
  else applyResults(track, { results: [result], ref, edits: memory.edits, judge: null, covers: "listed", work });

  const hasGained = result.ok || (!isRerun && track.stats?.stall.rounds === 1);
  track.stalledMs = hasGained ? 0 : track.stalledMs + gapMs;
  Object.assign(track, { lastVerdict: memory.verdicts, lastStep: memory.steps, updated: ref });
  delete track.lapsed;
  delete track.from;
  if (from) track.from = from;
  keepBounded(memory);
  return { now: result, before };
}

/** The checks that the agent itself has run lately, and later than any reported verdict. */
export function currentAgentTracks(memory: ProgressMemory): AgentTrack[] {
  const reported = memory.reported.at(-1)?.lastVerdict ?? 0;
  return memory.derived.filter(
    ({ from, lapsed, lastVerdict, lastStep }) =>
      !from && !lapsed && lastVerdict > reported && memory.steps - lastStep <= STEPS_REMEMBERED,
  );
}

/** Every reported check, and those of the agent's current ones that `counts` picks. */
export function currentChecks(
  memory: ProgressMemory,
  counts: (track: AgentTrack) => boolean = () => true,
): { track: Track; check: Check }[] {
  if (memory.reported.length + memory.derived.length === 0) return [];
  const tracks = [...memory.reported, ...currentAgentTracks(memory).filter(counts)];
  return tracks.flatMap((track) => track.checks.map((check) => ({ track, check })));
}
