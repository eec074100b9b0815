import type { Moment } from "../signal";
import type { Round, Standing, Track } from "./state";

const ROUNDS_KEPT = 12;

/** How a track stands after a verdict. */
export interface Tally extends Pick<Round, "failures" | "print" | "masked"> {
  passed: number;
  /** A check showed its failures for the first time. */
  revealed: boolean;
  /** Failures went out of sight without being fixed. */
  hidden: boolean;
}

function moveOf(before: Round | undefined, now: Tally, standing: Standing | null): Round["move"] {
  if (!before) return "first";
  if (now.print === before.print) return "same";
  if (now.failures === 0) return "better";
  if (before.failures === 0) return "worse";
  const unmasked = before.masked && !now.masked;
  if ((now.revealed || unmasked) && now.failures >= before.failures) return "revealed";
  if (now.hidden && now.failures <= before.failures) return now.masked && !before.masked ? "worse" : "sideways";
  if (now.failures < before.failures) return "better";
  // More tests pass than ever: a runner that stops at its first failure got further, or new tests came.
  if (now.failures === before.failures) return standing && now.passed > standing.mostPassed ? "better" : "sideways";
  return "worse";
}

function standAfter(was: Standing | null, before: Round | undefined, round: Round, now: Tally, at: Moment): Standing {
  const fresh: Standing = {
    same: { rounds: 1, since: at },
    stall: { rounds: 1, since: at, print: round.print },
    from: round.failures,
    best: round.masked ? null : round.failures,
    bestMasked: round.masked ? round.failures : null,
    mostPassed: now.passed,
  };
  if (!was || !before || before.failures === 0 || round.failures === 0) return fresh;

  // Going back and forth between a compile error and failing tests is no gain, so each has its own record.
  const record = round.masked ? was.bestMasked : was.best;
  const isRecord = record === null || (round.failures < record && !(now.hidden && !round.masked));
  const cameToLight = round.move === "revealed" && (record === null || (now.revealed && !before.masked));
  if (cameToLight) return { ...fresh, bestMasked: fresh.bestMasked ?? was.bestMasked };
  const gained = round.move !== "same" && ((isRecord && round.move === "better") || now.passed > was.mostPassed);
  return {
    same: round.move === "same" ? { ...was.same, rounds: was.same.rounds + 1 } : fresh.same,
    stall: gained ? fresh.stall : { ...was.stall, rounds: was.stall.rounds + 1 },
    from: round.move === "revealed" ? round.failures : Math.max(was.from, round.failures),
    best: isRecord && !round.masked ? round.failures : was.best,
    bestMasked: isRecord && round.masked ? round.failures : was.bestMasked,
    mostPassed: Math.max(was.mostPassed, now.passed),
  };
}

/** Starts a round, or with `joins`, works out the latest one again now that more of its checks have reported. */
export function recordRound(track: Track, now: Tally, moment: Moment, joins: boolean): void {
  if (joins) track.rounds.pop();
  else {
    track.standingBefore = track.standing;
    track.roundCount += 1;
  }
  const before = track.rounds.at(-1);
  const move = moveOf(before, now, track.standingBefore);
  const round = { id: moment.id, failures: now.failures, print: now.print, masked: now.masked, move };
  // Failures come to light only once. After that, their return is a circle.
  const revealed = now.revealed && !track.rounds.some((earlier) => earlier.print === now.print);
  track.standing = standAfter(track.standingBefore, before, round, { ...now, revealed }, moment);
  track.rounds = [...track.rounds, round].slice(-ROUNDS_KEPT);
}
