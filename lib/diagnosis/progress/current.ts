import type { Check, ProgressMemory, Track } from "./state";

/** After this many steps without running a check again, the agent has moved on from it. */
const STEPS_REMEMBERED = 30;

/** The check that the agent is working against, if it ran one later than any reported verdict. */
export function currentAgentTrack(memory: ProgressMemory): Track | undefined {
  const track = memory.derived.at(-1);
  return track?.lastVerdict === memory.verdicts && memory.steps - track.lastStep <= STEPS_REMEMBERED
    ? track
    : undefined;
}

/** The checks that a finding may be about: every reported one, and the agent's own latest. */
export function currentChecks(memory: ProgressMemory): { track: Track; check: Check }[] {
  const own = currentAgentTrack(memory);
  return [...memory.reported, ...(own ? [own] : [])].flatMap((track) =>
    track.checks.map((check) => ({ track, check })),
  );
}
