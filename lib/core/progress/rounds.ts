import type { EventRef } from "@/lib/core/log";
import { digest } from "../steps/fingerprint";
import type { ProgressMemory, Round, RoundStats, Track } from "./state";

const ROUNDS_KEPT = 12;
const CHECKS_IN_ROUND = 24;

/** How a track stands after a verdict. */
export interface Tally extends Pick<Round, "failures" | "hash" | "masked"> {
  passed: number;
  /** A check showed its failures for the first time. */
  revealed: boolean;
  /** Failures went out of sight without being fixed. */
  hidden: boolean;
}

function moveOf(before: Round | undefined, now: Tally, stats: RoundStats | null): Round["move"] {
  if (!before) return "first";
  if (now.hash === before.hash) return "same";
  if (now.failures === 0) return "better";
  if (before.failures === 0) return "worse";
  const unmasked = before.masked && !now.masked;
  if ((now.revealed || unmasked) && now.failures >= before.failures) return "revealed";
  if (now.hidden && now.failures <= before.failures) return now.masked && !before.masked ? "worse" : "sideways";
  if (now.failures < before.failures) return "better";
  // More tests pass than ever: a runner that stops at its first failure got further, or new tests came.
  if (now.failures === before.failures) return stats && now.passed > stats.mostPassed ? "better" : "sideways";
  return "worse";
}

function statsAfter(
  was: RoundStats | null,
  before: Round | undefined,
  round: Round,
  now: Tally,
  at: EventRef,
): RoundStats {
  const fresh: RoundStats = {
    same: { rounds: 1, since: at },
    stall: { rounds: 1, since: at, hash: round.hash },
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

/**
 * The run's round that a verdict belongs to. It joins the last one if it is `of` the same subject and work, and names only
 * checks that this round has not had. With null it stands alone.
 */
export function numberRound(memory: ProgressMemory, of: string | null, checks: { name: string }[]): number {
  const { round, edits } = memory;
  const key = of === null ? "" : digest(`${of} ${edits}`);
  const names = checks.slice(0, CHECKS_IN_ROUND).map(({ name }) => digest(name));
  const hasRoom = round.checks.length < CHECKS_IN_ROUND;
  const joins = key !== "" && key === round.of && hasRoom && !names.some((name) => round.checks.includes(name));
  memory.round = {
    number: round.number + (joins ? 0 : 1),
    of: key,
    checks: joins ? [...round.checks, ...names] : names,
  };
  return memory.round.number;
}

/** Starts a round, or with `joins`, works out the latest one again now that more of its checks have reported. */
export function recordRound(track: Track, now: Tally, ref: EventRef, joins: boolean): void {
  if (joins) track.rounds.pop();
  else {
    track.statsBefore = track.stats;
    track.roundCount += 1;
  }
  const before = track.rounds.at(-1);
  const move = moveOf(before, now, track.statsBefore);
  const round = { id: ref.id, failures: now.failures, hash: now.hash, masked: now.masked, move };
  // A set of failures that an earlier round had is a relapse, not newly revealed.
  const revealed = now.revealed && !track.rounds.some((earlier) => earlier.hash === now.hash);
  track.stats = statsAfter(track.statsBefore, before, round, { ...now, revealed }, ref);
  track.rounds = [...track.rounds, round].slice(-ROUNDS_KEPT);
}
