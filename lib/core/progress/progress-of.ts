import type { Progress } from "@/lib/protocol/runs";
import { plural } from "@/lib/text/format";
import { improvingMetric, metricProgress, missesTarget } from "./metrics";
import {
  type AgentTrack,
  failingChecks,
  type Headline,
  isFailing,
  isValidPass,
  type ProgressMemory,
  type Track,
} from "./state";
import { statusOf } from "./status";
import { trackProgress, trendOf } from "./trend";
import { about, code, failuresOf } from "./wording";

const isOpen = (track: Track) => !track.checks.every(isValidPass);

const unknown = (summary: string): Headline => ({ trend: "unknown", summary, series: [], seriesLabel: null });

function fromAgent(track: AgentTrack): Headline {
  const [check] = track.checks;
  const command = code(check?.name ?? "");
  if (track.lapsed) return unknown(`${command} failed earlier, and may have been fixed since`);
  if (check?.missing && !isFailing(track)) return unknown(`${command} could not start, because ${check.missing.what}`);
  const progress = trackProgress(track);
  const isNamed = progress.summary.includes(command);
  const [runBy, within] = track.scope.remote
    ? ["", ", in CI"]
    : track.from
      ? [", in a child run", `, in a child run's ${command}`]
      : [", run by the agent", `, in the agent's own ${command}`];
  return { ...progress, summary: progress.summary + (isNamed ? runBy : within) };
}

/** The latest track that has not passed speaks: a pass of one subject, or one test file, says nothing about the rest. */
function fromChecks({ reported: tracks, derived }: ProgressMemory): Headline | null {
  const reported = tracks.findLast(isOpen) ?? tracks.at(-1);
  const failing = derived.findLast(isFailing);
  const doubtful = derived.findLast(({ lapsed, checks }) => lapsed || checks[0]?.droppedAfter);
  if (!reported) {
    const passing = derived.filter((track) => !isOpen(track));
    const mostTests = passing.toSorted((a, b) => (a.checks[0]?.passed ?? 0) - (b.checks[0]?.passed ?? 0)).at(-1);
    const own = failing ?? doubtful ?? mostTests ?? derived.at(-1);
    return own ? fromAgent(own) : null;
  }
  const own = failing ?? derived.findLast(({ lapsed }) => lapsed);
  if (own && !isOpen(reported)) return fromAgent(own);
  const knowsMore = failing && trendOf(reported) === "unknown" && failing.lastVerdict > reported.lastVerdict;
  if (knowsMore) return fromAgent(failing);
  const progress = trackProgress(reported);
  const others = tracks.filter(
    (track) => track !== reported && track.subject !== null && failingChecks(track).length > 0,
  );
  if (others.length === 0) return progress;
  return { ...progress, summary: `${progress.summary}; ${plural(others.length, "other subject")} rejected` };
}

/** A gate on a score fails the same way until the score gets there. A rejected subject is not waiting for a score. */
function besideMetric({ reported }: ProgressMemory, checks: Headline, metric: Headline): Headline {
  const failing = reported.filter((track) => failingChecks(track).length > 0);
  const rejected = failing.filter(({ subject }) => subject !== null);
  const [first] = failing;
  if (!first) return metric;
  if (rejected.length === 0) return { ...metric, summary: `${metric.summary}, with ${failuresOf(first)}` };
  const which = rejected.length === 1 && rejected[0] ? ` (${about(rejected[0]).slice(" for ".length)})` : "";
  return { ...checks, summary: `${plural(rejected.length, "subject")} rejected${which}; ${metric.summary}` };
}

function headlineOf(memory: ProgressMemory): Headline {
  const checks = fromChecks(memory);
  const missed = memory.metrics.find(missesTarget);
  if (!checks) {
    const metric = missed ?? memory.metrics.find((each) => each.target !== null) ?? memory.metrics[0];
    if (metric) return metricProgress(metric);
    return unknown(
      memory.triedChecks ? "Checks were run, but no result was seen" : "No checks, so progress is unknown",
    );
  }
  if (checks.trend === "passing" && missed) return metricProgress(missed);
  const improving = checks.trend === "flat" || checks.trend === "unknown" ? improvingMetric(memory) : undefined;
  return improving ? besideMetric(memory, checks, metricProgress(improving)) : checks;
}

export function progressOf(memory: ProgressMemory): Progress {
  const progress = { status: statusOf(memory), ...headlineOf(memory) };
  const { lost, evicted, missedTargets } = memory;
  const forgotFailure =
    lost.notPassed || lost.agentFailure || missedTargets.length > 0 || evicted.some((one) => !one.validPass);
  if (progress.trend !== "passing" || !forgotFailure) return progress;
  return { ...progress, trend: "unknown", summary: `${progress.summary}, but some earlier checks have not passed` };
}
