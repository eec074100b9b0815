import { type Check, failingChecks, type ProgressMemory } from "../progress/state";
import { about, failuresOf, nameOf } from "../progress/wording";
import type { Signal } from "../signal";

interface Gap {
  cause: "failed" | "stale";
  why: string;
  quote?: string;
  evidence: string[];
}

function gapOf(memory: ProgressMemory): Gap | null {
  const reported = memory.reported.at(-1);
  const lastRun = memory.derived.at(-1);
  const own = lastRun?.lastVerdict === memory.verdicts ? lastRun : undefined;

  // The agent's own pass does not overrule a reported failure.
  // Nor does the pass of one test file overrule a wider run that failed on the same code.
  const wider = memory.derived.findLast(
    (track) =>
      track.lastVerdict > (reported?.lastVerdict ?? 0) &&
      failingChecks(track).some((check) => check.edits === memory.edits && check.counted && !check.blocked),
  );
  for (const track of [reported, own, wider]) {
    const [check] = track ? failingChecks(track) : [];
    if (!track || !check) continue;
    const why = `with ${failuresOf(track)}${about(track)}`;
    return { cause: "failed", why, quote: check.quote ?? undefined, evidence: [check.moment.id] };
  }
  const isStale = (check: Check) => check.edits < memory.edits;
  const fresh = memory.derived.flatMap((track) => track.checks).filter((check) => !isStale(check));
  // Running the linter again says nothing of the tests.
  const isRedone = (check: Check) =>
    own !== undefined && fresh.some(({ kind }) => kind === check.kind || kind === "tests" || check.kind === "other");
  const stale = own?.checks.find(isStale) ?? reported?.checks.find((check) => isStale(check) && !isRedone(check));
  if (!stale || !memory.lastEdit) return null;
  const why = `but the work was edited after ${nameOf(stale)} last passed`;
  return { cause: "stale", why, evidence: [stale.moment.id, memory.lastEdit.id] };
}

export function unverifiedClaim(memory: ProgressMemory): Signal[] {
  const gap = memory.claim && gapOf(memory);
  if (!memory.claim || !gap) return [];
  return [
    {
      reason: "unverified_claim",
      cause: gap.cause,
      level: "warning",
      summary: `The run says that it succeeded, ${gap.why}.`,
      quote: gap.quote,
      layer: "loop",
      advice: "Run the checks before relying on this work. Let a passing verdict end the loop, not the agent's word.",
      evidence: [...gap.evidence, memory.claim.id],
      since: memory.claim,
    },
  ];
}
