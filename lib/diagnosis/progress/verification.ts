import { failingChecks, isSound, type ProgressMemory } from "./state";
import { about, capital, code, doubtOf, failuresOf, nameOf, passesOf } from "./wording";

function objection(memory: ProgressMemory): string | null {
  if (memory.reported.length === 0) {
    return memory.verdicts === 0 ? "No checks were reported" : "Only the agent ran checks, so nothing confirms them";
  }
  const failing = memory.reported.findLast((track) => failingChecks(track).length > 0);
  if (failing) return failuresOf(failing) + about(failing);
  for (const track of memory.reported.toReversed()) {
    const doubtful = track.checks.find((check) => !isSound(check));
    if (doubtful) return doubtOf(doubtful) + about(track);
    const stale = track.checks.find((check) => check.edits < memory.edits);
    if (stale) return `${nameOf(stale)} passed${about(track)}, but before the last edit`;
  }
  if (memory.editing?.length) return "The checks passed, but an edit has started since";
  if (memory.reported.every((track) => track.checks.every((check) => check.waived))) return "No tests ran";
  if (memory.lost.unsound || memory.shelf.some((entry) => !entry.sound)) return "Some earlier checks have not passed";
  if ([memory.lost, ...memory.shelf].some(({ edits }) => edits !== null && edits < memory.edits)) {
    return "Some checks passed, but before the last edit";
  }
  const [own] = memory.derived.flatMap(failingChecks);
  if (own) return `The checks passed, but the agent's own ${code(own.name)} failed`;
  return memory.lost.agentFailure ? "The checks passed, but one that the agent ran itself failed" : null;
}

export const isVerified = (memory: ProgressMemory) => objection(memory) === null;

export function verificationOf(memory: ProgressMemory): { verified: boolean; verification: string } {
  const against = objection(memory);
  if (against !== null) return { verified: false, verification: capital(against) };
  const passes = capital(passesOf(memory.reported.flatMap((track) => track.checks)));
  const when = memory.edits > 0 ? ", run after the last edit" : "";
  return { verified: true, verification: `${passes}${when}${memory.judgedByMaker ? ", judged by the maker" : ""}` };
}

export function progressBlindSpots(memory: ProgressMemory): string[] {
  const checks = memory.reported.flatMap((track) => track.checks);
  const how = 'Run `loopwatch verify --check tests="COMMAND"`, or send a verdict event.';
  const spots: string[] = [];
  if (memory.verdicts === 0 && memory.metrics.length === 0) {
    spots.push(`No checks or metrics are reported, so progress is unknown. ${how}`);
  } else if (checks.length === 0) {
    const seen = memory.verdicts > 0 ? "Only the agent runs checks" : "Only metrics are reported";
    spots.push(`${seen}, so the run cannot be verified. ${how}`);
  }
  if (checks.some((check) => check.unnamed)) {
    spots.push("A verdict names no checks, so there is no telling what it checked. List them in `checks`.");
  }
  const opaque = checks.find((check) => !check.ok && !check.unnamed && (!check.counted || check.cut));
  if (opaque) {
    spots.push(`${code(opaque.name)} does not say how much fails, so partial progress cannot show. Report \`failed\`.`);
  }
  if (memory.judgedByMaker) spots.push("The latest verdict was judged by the one who did the work.");
  if (memory.lost.edits !== null) {
    spots.push("This run has more checks or subjects than can be followed. A pass that names no check starts afresh.");
  }
  return spots;
}
