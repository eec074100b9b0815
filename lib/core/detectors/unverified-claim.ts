import { type Check, failingChecks, isFailing, type ProgressMemory } from "../progress/state";
import { changeSince } from "../progress/trees";
import { about, failuresOf, nameOf } from "../progress/wording";
import { defineDetector } from "./detector";

interface Gap {
  cause: "failed" | "stale";
  why: string;
  quote?: string;
  evidence: string[];
}

function gapOf(memory: ProgressMemory): Gap | null {
  const reported = memory.reported.at(-1);
  const ownTracks = memory.derived.filter((track) => !track.from && !track.lapsed);
  const lastRun = ownTracks.at(-1);
  const own = lastRun?.lastVerdict === memory.verdicts ? lastRun : undefined;

  // The agent's own pass does not overrule a reported failure.
  // Nor does the pass of one test file overrule a wider run that failed on the same code.
  const wider = ownTracks.findLast(
    (track) =>
      isFailing(track) &&
      track.lastVerdict > (reported?.lastVerdict ?? 0) &&
      failingChecks(track).some((check) => check.edits === memory.edits && check.counted && !check.blocked),
  );
  for (const track of [reported, own, wider]) {
    const [check] = track ? failingChecks(track) : [];
    if (!track || !check) continue;
    const why = `with ${failuresOf(track)}${about(track)}`;
    return { cause: "failed", why, quote: check.quote ?? undefined, evidence: [check.ref.id] };
  }
  const isStale = (check: Check) => changeSince(memory, check) !== null;
  const fresh = memory.derived.flatMap((track) => track.checks).filter((check) => !isStale(check));
  // Running the linter again says nothing of the tests.
  const isRedone = (check: Check) =>
    own !== undefined && fresh.some(({ kind }) => kind === check.kind || kind === "tests" || check.kind === "other");
  const stale = own?.checks.find(isStale) ?? reported?.checks.find((check) => isStale(check) && !isRedone(check));
  const change = stale && changeSince(memory, stale) === "tree" ? memory.snapshot?.ref : memory.lastEdit;
  if (!stale || !change) return null;
  const why = `but the work was edited after ${nameOf(stale)} last passed`;
  return { cause: "stale", why, evidence: [stale.ref.id, change.id] };
}

/** The run says that it succeeded, and its checks failed or are out of date. */
export const unverifiedClaim = defineDetector({
  reason: "unverified_claim",
  label: "Unverified claim",
  looping: false,
  outlivesRun: true,
  detect({ run: { progress } }) {
    const gap = progress.claim && gapOf(progress);
    if (!progress.claim || !gap) return [];
    return [
      {
        cause: gap.cause,
        level: "warning",
        summary: `The run says that it succeeded, ${gap.why}.`,
        quote: gap.quote,
        layer: "loop",
        advice: "Run the checks before relying on this work. Let a passing verdict end the loop, not the agent's word.",
        evidence: [...gap.evidence, progress.claim.id],
        since: progress.claim,
      },
    ];
  },
});
