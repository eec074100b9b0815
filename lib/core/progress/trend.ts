import type { Trend } from "@/lib/protocol/runs";
import { plural } from "@/lib/text/format";
import { isFlaky } from "./flakiness";
import { type Check, failingChecks, type Headline, isValidPass, type Round, type Track } from "./state";
import { about, capitalize, doubtOf, fails, failuresOf, nameOf, nounOf, passesOf } from "./wording";

/** A setback this small, against the ground gained, is noise. */
const SMALL_SETBACK = 0.25;

/** The last two sets of failures have both been here before. */
function goesInCircles(rounds: Round[]): boolean {
  const changes = rounds.filter((round) => round.move !== "same").map((round) => round.hash);
  const isBack = (index: number) => changes.slice(0, index).includes(changes.at(index) ?? -1);
  return isBack(-1) && isBack(-2);
}

const hasWorsened = ({ counted, failures, course }: Check) => counted && course !== undefined && failures > course.from;

export function trendOf(track: Track): Trend {
  const trend = trendOfTotal(track);
  const failing = failingChecks(track);
  if (failing.length > 0 && failing.every(isFlaky)) return "unknown";
  // The total may fall while all that is left to fix grows.
  const leftGrows = track.checks.length > 1 && failing.every(hasWorsened);
  return trend === "converging" && leftGrows ? "regressing" : trend;
}

function trendOfTotal({ rounds, stats, checks }: Track): Trend {
  const last = rounds.at(-1);
  if (!last || !stats) return "unknown";
  if (last.failures === 0)
    return checks.every(isValidPass) && checks.some((check) => !check.waived) ? "passing" : "unknown";
  if (stats.same.rounds >= 3) return "flat";
  if (goesInCircles(rounds)) return "oscillating";

  // One round without change does not end a trend.
  const index = rounds.length - stats.same.rounds;
  const { move } = rounds[index] ?? last;
  const best = (last.masked ? stats.bestMasked : stats.best) ?? last.failures;
  const setback = (last.failures - best) / Math.max(1, stats.from - best);
  switch (move) {
    case "revealed":
      if (stats.same.rounds > 1) return "flat";
      return rounds[index - 1]?.masked && !last.masked ? "converging" : "unknown";
    case "better":
      return setback <= 0.5 || rounds[index - 1]?.move === "better" ? "converging" : "regressing";
    case "worse": {
      const isNoise = stats.stall.rounds <= 2 && setback > 0 && setback <= SMALL_SETBACK;
      if (isNoise) return "converging";
      return stats.same.rounds > 1 ? "flat" : "regressing";
    }
    case "first":
      return stats.same.rounds > 1 ? "flat" : "unknown";
    default:
      return "flat";
  }
}

/** "41 → 6 type errors", "3 → 9 tests failing". */
function fromTo(checks: Check[], from: number, to: number): string {
  const noun = nounOf(checks);
  return `${from.toLocaleString("en-US")} → ${plural(to, noun)}${fails(noun) ? " failing" : ""}`;
}

const CHECKS_NAMED = 3;

/** Where checks count different things, a sum of them means nothing, so each is told in its own unit. */
function checkByCheck({ checks }: Track): string | null {
  const involved = checks.filter(({ failures, course }) => failures > 0 || course?.from);
  const hasMoved = ({ failures, course }: Check) => course !== undefined && failures !== course.from;
  const withUnit = (check: Check) => ({ ...check, counted: check.counted || (check.ok && check.kind !== "other") });
  const nouns = new Set(involved.map((check) => nounOf([withUnit(check)])));
  if (involved.length < 2 || !involved.some(hasMoved) || (nouns.size < 2 && !involved.some(hasWorsened))) return null;
  const parts = involved
    .toSorted((a, b) => Number(hasWorsened(b)) - Number(hasWorsened(a)))
    .map((check) => {
      const { failures, course } = check;
      const noun = nounOf([withUnit(check)]);
      if (noun === "check") return `${nameOf(check)} ${check.ok ? "passes" : "failing"}`;
      if (!course || !hasMoved(check)) return `${plural(failures, noun)}${fails(noun) ? " failing" : ""}`;
      const best = course.best < Math.min(course.from, failures) ? ` (the best was ${course.best})` : "";
      const change = fromTo([withUnit(check)], course.from, failures) + best;
      return hasWorsened(check) ? `${nameOf(check)} got worse: ${change}` : change;
    });
  const more = parts.length > CHECKS_NAMED ? [plural(parts.length - CHECKS_NAMED, "more check")] : [];
  return [...parts.slice(0, CHECKS_NAMED), ...more].join("; ");
}

function summaryOf(track: Track, trend: Trend): string {
  const { rounds, stats } = track;
  const last = rounds.at(-1);
  if (!last || !stats) return "no results yet";
  const doubtful = track.checks.find((check) => check.ok && !isValidPass(check));
  if (last.failures === 0) return doubtful ? doubtOf(doubtful) : passesOf(track.checks);

  const failures = failuresOf(track);
  const before = rounds.at(-1 - stats.same.rounds);
  const failing = failingChecks(track);
  const best = (last.masked ? stats.bestMasked : stats.best) ?? last.failures;
  if (failing.length > 0 && failing.every(isFlaky)) return `${failures}, though it also passes on the same files`;
  const each = (trend === "converging" || trend === "regressing") && last.move !== "revealed" && checkByCheck(track);
  if (each) return each;
  const bestBefore = best < last.failures ? `; the best was ${best.toLocaleString("en-US")}` : "";
  switch (trend) {
    case "converging":
      if (last.move === "revealed") return `it compiles now, with ${failures}`;
      if (stats.from > last.failures) return fromTo(failing, stats.from, last.failures) + bestBefore;
      return `${failures}, and more pass than before`;
    case "regressing": {
      if (before?.failures === 0) return `${failures} after a pass`;
      if (best < last.failures) return fromTo(failing, best, last.failures);
      const grew = before && before.failures < last.failures;
      return grew ? fromTo(failing, before.failures, last.failures) : `it no longer compiles: ${failures}`;
    }
    case "oscillating":
      return before?.failures === 0 ? `${failures} again after a pass` : `${failures}; fixing one thing breaks another`;
    case "flat":
      if (stats.same.rounds > 1) return `${failuresOf(track, true)} after ${stats.same.rounds} rounds${bestBefore}`;
      return `${failures}, in a different way than before`;
    default:
      return last.move === "first" ? `${failures} in the first round` : failures;
  }
}

export function trackProgress(track: Track): Headline {
  const trend = trendOf(track);
  return {
    trend,
    summary: capitalize(summaryOf(track, trend)) + about(track),
    series: track.rounds.map((round) => round.failures),
    seriesLabel: "Failures",
  };
}
