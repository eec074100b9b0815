import { NO_TEST_COUNT } from "@/lib/protocol/runs";
import { levelObjection } from "./levels";
import { failingChecks, isUncounted, isValidPass, neverRan, type ProgressMemory } from "./state";
import { changeSince } from "./trees";
import { about, capitalize, code, doubtOf, failuresOf, nameOf, passesOf } from "./wording";

function objection(memory: ProgressMemory): string | null {
  if (memory.reported.length === 0) {
    return memory.verdicts === 0 && memory.derived.length === 0
      ? "No checks were reported"
      : "Only the agent ran checks, so nothing confirms them";
  }
  const failing = memory.reported.findLast((track) => failingChecks(track).length > 0);
  if (failing) return failuresOf(failing) + about(failing);
  for (const track of memory.reported.toReversed()) {
    const doubtful = track.checks.find((check) => !isValidPass(check));
    if (doubtful) return doubtOf(doubtful) + about(track);
    const stale = track.checks.find((check) => changeSince(memory, check));
    if (stale && changeSince(memory, stale) === "tree") {
      const areAllStale = track.checks.every((check) => changeSince(memory, check));
      return `${areAllStale ? "The checks" : nameOf(stale)} passed${about(track)}, but the files have changed since`;
    }
    if (stale) return `${nameOf(stale)} passed${about(track)}, but before the last edit`;
    const overtaken = track.checks.find((check) => check.overtaken);
    if (overtaken) {
      return `${nameOf(overtaken)} passed${about(track)}, but an edit or a failure arrived afterwards with an earlier date, so a clock may be wrong`;
    }
  }
  if (memory.backlog && memory.backlog.announced > memory.backlog.sent)
    return "The checks passed, but some of the run's events are still on their way";
  if (memory.editing?.length) return "The checks passed, but an edit has started since";
  if (memory.reported.every((track) => track.checks.every((check) => check.waived))) return "No tests ran";
  if (memory.lost.notPassed || memory.evicted.some((entry) => !entry.validPass))
    return "Some earlier checks have not passed";
  if (
    [memory.lost, ...memory.evicted].some(({ edits, tree }) => edits !== null && changeSince(memory, { edits, tree }))
  ) {
    return "Some checks passed, but before the last edit";
  }
  const own = memory.derived.find((track) => failingChecks(track).length > 0 && !neverRan(track));
  const whose = own?.scope.remote ? "" : own?.from ? "a child run's " : "the agent's own ";
  if (own) return `The checks passed, but ${whose}${code(own.checks[0]?.name ?? "")} failed`;
  return memory.lost.agentFailure
    ? "The checks passed, but one that the agent ran itself failed"
    : levelObjection(memory);
}

/** `doubt` is what speaks against the run even if its checks pass. */
export function verificationOf(
  memory: ProgressMemory,
  doubt: string | null,
): { verified: boolean; verification: string } {
  const against = objection(memory) ?? doubt;
  if (against !== null) return { verified: false, verification: capitalize(against) };
  const checks = memory.reported.flatMap((track) => track.checks);
  const passes = capitalize(passesOf(checks));
  const isOfTree = memory.snapshot && checks.every((check) => check.tree !== undefined);
  const when = isOfTree ? ", on the files as they are now" : memory.edits > 0 ? ", run after the last edit" : "";
  const uncounted = checks.find(isUncounted);
  const caveats = [
    memory.judgedByMaker && ", judged by the maker",
    uncounted && `, with ${NO_TEST_COUNT}${checks.length > 1 ? ` from ${nameOf(uncounted)}` : ""}`,
  ];
  return { verified: true, verification: [passes, when, ...caveats].filter(Boolean).join("") };
}

export function progressBlindSpots(memory: ProgressMemory): string[] {
  const checks = memory.reported.flatMap((track) => track.checks);
  const how = 'Run `loopwatch verify --check tests="COMMAND"`, or send a verdict event.';
  const spots: string[] = [];
  const ranChecks = memory.verdicts > 0 || memory.derived.length > 0;
  if (!ranChecks && memory.metrics.length === 0) {
    spots.push(`No checks or metrics are reported, so progress is unknown. ${how}`);
  } else if (checks.length === 0) {
    const seen = ranChecks ? "Only the agent runs checks" : "Only metrics are reported";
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
