import { formatDuration, plural } from "@/lib/text/format";
import { currentAgentTracks } from "../progress/agent/ledger";
import { trackKey } from "../progress/bounds";
import { formatValue, improvingMetric, metricTrend, missesTarget } from "../progress/metrics";
import { type AgentTrack, failingChecks, isFailing, type Metric, type RoundStats, type Track } from "../progress/state";
import { trendOf } from "../progress/trend";
import { about, capitalize, code, fails, failuresOf, nameOf, nounOf } from "../progress/wording";
import { defineDetector, type FindingDraft } from "./detector";

const SAME_ROUNDS = 4;
const ROUNDS_WITHOUT_GAIN = 6;
const STALLED_MS = 30 * 60_000;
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
    return `${capitalize(nameOf(only))} has failed${only.unnamed ? "" : " the same way"}${lasting}`;
  }
  const where = only && checks.length === 1 ? ` in ${nameOf(only)}` : "";
  // Without names, only the count is known to be the same.
  const same = checks.every((check) => check.complete || !check.counted) ? "The same " : "";
  return `${same}${plural(count, noun)}${where} have ${fails(noun) ? "failed" : "remained"}${lasting}`;
}

function noGain(track: Track, stats: RoundStats, circles: boolean): string {
  const rounds = `${stats.stall.rounds - 1} rounds`;
  return circles
    ? `Fixing one failure${about(track)} brings back another, and ${rounds} have gained nothing.`
    : `No round${about(track)} has beaten the best for ${rounds}. Now: ${failuresOf(track)}.`;
}

function stalled(track: Track, byAgent: boolean): FindingDraft[] {
  const { stats, rounds } = track;
  const last = rounds.at(-1);
  if (!stats || !last || last.failures === 0) return [];
  const isSame = stats.same.rounds >= SAME_ROUNDS;
  if (!isSame && stats.stall.rounds < ROUNDS_WITHOUT_GAIN) return [];
  const trend = trendOf(track);
  const span = isSame ? stats.same : stats.stall;
  const recent = rounds.slice(-span.rounds);
  const isBack = recent.slice(0, -1).some((round) => round.hash === last.hash);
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
      cause: `${trackKey(track.subject)}:${(isSame ? last.hash : stats.stall.hash).toString(36)}`,
      level: isDoubtful ? "warning" : "stuck",
      yieldsToSteps: isDoubtful,
      summary: isSame ? sameFailures(track, span.rounds) : noGain(track, stats, trend === "oscillating"),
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

/** With slow checks, or much reading between them, a long time goes by in few rounds. */
function longRed(track: AgentTrack): FindingDraft[] {
  const { stats, stalledMs, updated } = track;
  const [check] = track.checks;
  if (!stats || !check || stalledMs < STALLED_MS || stats.stall.rounds < 2) return [];
  return [
    {
      cause: `${trackKey(null)}:${stats.stall.hash.toString(36)}`,
      level: "warning",
      yieldsToSteps: true,
      summary: `${capitalize(nameOf(check))} has been failing for ${formatDuration(stalledMs)}, and the edits have gained nothing.`,
      quote: check.quote ?? undefined,
      layer: "loop",
      advice: "Give the agent a hint, or say whether this failure is its to fix.",
      suggestedSteer: `Before editing again, find out why ${code(check.failing[0] ?? check.name)} fails, and say so if the check itself is wrong.`,
      evidence: [...new Set([stats.stall.since.id, updated.id])],
      since: stats.stall.since,
    },
  ];
}

function plateau(metric: Metric): FindingDraft[] {
  if (metric.sinceBest < READINGS_WITHOUT_GAIN || !missesTarget(metric)) return [];
  if (metricTrend(metric) === "converging") return [];
  const [best, target] = [metric.best.value, metric.target ?? 0].map(formatValue);
  return [
    {
      cause: `metric:${trackKey(metric.name)}:${best}`,
      level: "warning",
      yieldsToSteps: true,
      summary: `${code(metric.name)} has not beaten ${best} in ${metric.sinceBest} readings. Its target is ${target}.`,
      layer: "loop",
      advice: "This approach has levelled off. Suggest another, or see whether the target can be reached.",
      evidence: [metric.best.ref.id, metric.lastId],
      since: metric.best.ref,
    },
  ];
}

/** Round after round, the checks or a metric get no better. */
export const noProgress = defineDetector({
  reason: "no_progress",
  label: "No progress",
  looping: true,
  detect({ run: { progress } }) {
    const isJudged = progress.reported.length + progress.derived.length + progress.metrics.length > 0;
    if (!isJudged || improvingMetric(progress)) return [];
    const newest = progress.reported.at(-1)?.lastVerdict ?? 0;
    const reported = progress.reported
      .filter((track) => newest - track.lastVerdict < VERDICTS_REMEMBERED)
      .flatMap((track) => stalled(track, false));
    if (reported.length > 0) return reported;
    const own = currentAgentTracks(progress).filter(isFailing);
    const [slow] = own.flatMap(longRed);
    const [repeated] = own.flatMap((track) => stalled(track, true));
    return [...[repeated ?? slow ?? []].flat(), ...progress.metrics.flatMap(plateau)];
  },
});
