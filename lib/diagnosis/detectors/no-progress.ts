import { plural } from "@/lib/protocol/text";
import { trackKey } from "../progress/bounds";
import { currentAgentTrack } from "../progress/current";
import { formatValue, improvingMetric, metricTrend, missesTarget } from "../progress/metrics";
import { failingChecks, type Metric, type ProgressMemory, type Standing, type Track } from "../progress/state";
import { trendOf } from "../progress/trend";
import { about, capital, code, fails, failuresOf, nameOf, nounOf } from "../progress/wording";
import type { Signal } from "../signal";

const SAME_ROUNDS = 4;
const ROUNDS_WITHOUT_GAIN = 6;
const READINGS_WITHOUT_GAIN = 8;
/** A subject that this many verdicts have passed over has been set aside. */
const VERDICTS_REMEMBERED = 12;

function sameFailures(track: Track, rounds: number): string {
  const checks = failingChecks(track);
  const count = track.rounds.at(-1)?.failures ?? 0;
  const [only] = checks;
  const noun = nounOf(checks);
  const lasting = `${about(track)} for ${rounds} rounds in a row.`;
  if (only && count === 1) {
    const [name] = only.failing;
    if (name && noun === "test") return `The test ${code(name)} has failed${lasting}`;
    return `${capital(nameOf(only))} has failed${only.unnamed ? "" : " the same way"}${lasting}`;
  }
  const where = only && checks.length === 1 ? ` in ${nameOf(only)}` : "";
  // Without names, only the count is known to be the same.
  const same = checks.every((check) => check.complete || !check.counted) ? "The same " : "";
  return `${same}${plural(count, noun)}${where} have ${fails(noun) ? "failed" : "remained"}${lasting}`;
}

function noGain(track: Track, standing: Standing, circles: boolean): string {
  const rounds = `${standing.stall.rounds - 1} rounds`;
  return circles
    ? `Fixing one failure${about(track)} brings back another, and ${rounds} have gained nothing.`
    : `No round${about(track)} has beaten the best for ${rounds}. Now: ${failuresOf(track)}.`;
}

function stalled(track: Track, byAgent: boolean): Signal[] {
  const { standing, rounds } = track;
  const last = rounds.at(-1);
  if (!standing || !last || last.failures === 0) return [];
  const isSame = standing.same.rounds >= SAME_ROUNDS;
  if (!isSame && standing.stall.rounds < ROUNDS_WITHOUT_GAIN) return [];
  const trend = trendOf(track);
  const span = isSame ? standing.same : standing.stall;
  const recent = rounds.slice(-span.rounds);
  const isBack = recent.slice(0, -1).some((round) => round.print === last.print);
  if (trend === "converging" && !isBack) return [];

  const checks = failingChecks(track);
  const missing = checks.find((check) => check.missing)?.missing;
  // As many failures, but new ones each round, may be a queue of problems being worked through.
  const isQueue = recent.slice(1).every((round) => round.move === "sideways") && !isBack;
  // The agent's own runs include failures that were there before it began, and that nobody expects it to fix.
  // A verdict that says only "no" may hide steady progress, so it gets twice as long.
  const isBlind = checks.every((check) => check.unnamed) && span.rounds < 2 * SAME_ROUNDS;
  const isDoubtful = byAgent || isQueue || isBlind || checks.some((check) => check.cut);
  const first = checks[0]?.failing[0] ?? checks[0]?.name ?? "the check";
  return [
    {
      reason: "no_progress",
      cause: `${trackKey(track.subject)}:${(isSame ? last.print : standing.stall.print).toString(36)}`,
      level: isDoubtful ? "warning" : "stuck",
      summary: isSame ? sameFailures(track, span.rounds) : noGain(track, standing, trend === "oscillating"),
      quote: checks.find((check) => check.quote)?.quote ?? undefined,
      ...(missing
        ? { layer: "harness", advice: `More rounds will not help while ${missing.what}. Mend the environment.` }
        : {
            layer: "loop",
            advice:
              trend === "oscillating"
                ? "The checks may contradict each other. Say which is right, or give the agent all the failures at once."
                : "More rounds are unlikely to help. Give the agent a hint, or see whether the goal and the check agree.",
            suggestedSteer: `Your last ${span.rounds - 1} attempts gained nothing. Before editing again, find out why ${code(first)} fails, and say so if the check itself is wrong.`,
          }),
      evidence: recent.map((round) => round.id),
      since: span.since,
    },
  ];
}

function plateau(metric: Metric): Signal[] {
  if (metric.sinceBest < READINGS_WITHOUT_GAIN || !missesTarget(metric)) return [];
  if (metricTrend(metric) === "converging") return [];
  const [best, target] = [metric.best.value, metric.target ?? 0].map(formatValue);
  return [
    {
      reason: "no_progress",
      cause: `metric:${trackKey(metric.name)}:${best}`,
      level: "warning",
      summary: `${code(metric.name)} has not beaten ${best} in ${metric.sinceBest} readings. Its target is ${target}.`,
      layer: "loop",
      advice: "This approach has levelled off. Suggest another, or see whether the target can be reached.",
      evidence: [metric.best.moment.id, metric.lastId],
      since: metric.best.moment,
    },
  ];
}

export function noProgress(memory: ProgressMemory): Signal[] {
  if (improvingMetric(memory)) return [];
  const newest = memory.reported.at(-1)?.lastVerdict ?? 0;
  const reported = memory.reported
    .filter((track) => newest - track.lastVerdict < VERDICTS_REMEMBERED)
    .flatMap((track) => stalled(track, false));
  if (reported.length > 0) return reported;
  const own = currentAgentTrack(memory);
  return [...(own ? stalled(own, true) : []), ...memory.metrics.flatMap(plateau)];
}
