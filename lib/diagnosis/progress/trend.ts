import type { Progress, Trend } from "@/lib/protocol/runs";
import { plural } from "@/lib/protocol/text";
import { failingChecks, isSound, type Round, type Track } from "./state";
import { about, capital, doubtOf, fails, failuresOf, nounOf, passesOf } from "./wording";

/** A setback this small, against the ground gained, is noise. */
const SMALL_SETBACK = 0.25;

/** The last two sets of failures have both been here before. */
function goesInCircles(rounds: Round[]): boolean {
  const changes = rounds.filter((round) => round.move !== "same").map((round) => round.print);
  const isBack = (index: number) => changes.slice(0, index).includes(changes.at(index) ?? -1);
  return isBack(-1) && isBack(-2);
}

export function trendOf({ rounds, standing, checks }: Track): Trend {
  const last = rounds.at(-1);
  if (!last || !standing) return "unknown";
  if (last.failures === 0)
    return checks.every(isSound) && checks.some((check) => !check.waived) ? "passing" : "unknown";
  if (standing.same.rounds >= 3) return "flat";
  if (goesInCircles(rounds)) return "oscillating";

  // One round without change does not end a trend.
  const index = rounds.length - standing.same.rounds;
  const { move } = rounds[index] ?? last;
  const best = (last.masked ? standing.bestMasked : standing.best) ?? last.failures;
  const setback = (last.failures - best) / Math.max(1, standing.from - best);
  switch (move) {
    case "revealed":
      if (standing.same.rounds > 1) return "flat";
      return rounds[index - 1]?.masked && !last.masked ? "converging" : "unknown";
    case "better":
      return setback <= 0.5 || rounds[index - 1]?.move === "better" ? "converging" : "regressing";
    case "worse": {
      const isNoise = standing.stall.rounds <= 2 && setback > 0 && setback <= SMALL_SETBACK;
      if (isNoise) return "converging";
      return standing.same.rounds > 1 ? "flat" : "regressing";
    }
    case "first":
      return standing.same.rounds > 1 ? "flat" : "unknown";
    default:
      return "flat";
  }
}

/** "41 → 6 type errors", "3 → 9 tests failing". */
function fromTo(track: Track, from: number, to: number): string {
  const noun = nounOf(failingChecks(track));
  return `${from.toLocaleString("en-US")} → ${plural(to, noun)}${fails(noun) ? " failing" : ""}`;
}

function summaryOf(track: Track, trend: Trend): string {
  const { rounds, standing } = track;
  const last = rounds.at(-1);
  if (!last || !standing) return "no results yet";
  const doubtful = track.checks.find((check) => check.ok && !isSound(check));
  if (last.failures === 0) return doubtful ? doubtOf(doubtful) : passesOf(track.checks);

  const failures = failuresOf(track);
  const before = rounds.at(-1 - standing.same.rounds);
  switch (trend) {
    case "converging":
      if (last.move === "revealed") return `it compiles now, with ${failures}`;
      if (standing.from > last.failures) return fromTo(track, standing.from, last.failures);
      return `${failures}, and more pass than before`;
    case "regressing": {
      if (before?.failures === 0) return `${failures} after a pass`;
      const best = (last.masked ? standing.bestMasked : standing.best) ?? last.failures;
      if (best < last.failures) return fromTo(track, best, last.failures);
      const grew = before && before.failures < last.failures;
      return grew ? fromTo(track, before.failures, last.failures) : `it no longer compiles: ${failures}`;
    }
    case "oscillating":
      return before?.failures === 0 ? `${failures} again after a pass` : `${failures}; fixing one thing breaks another`;
    case "flat":
      if (standing.same.rounds > 1) return `${failuresOf(track, true)} after ${standing.same.rounds} rounds`;
      return `${failures}, in a different way than before`;
    default:
      return last.move === "first" ? `${failures} in the first round` : failures;
  }
}

export function trackProgress(track: Track): Progress {
  const trend = trendOf(track);
  return {
    trend,
    summary: capital(summaryOf(track, trend)) + about(track),
    series: track.rounds.map((round) => round.failures),
    seriesLabel: "Failures",
  };
}
