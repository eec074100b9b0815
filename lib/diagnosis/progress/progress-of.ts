import type { Progress } from "@/lib/protocol/runs";
import { improvingMetric, metricProgress, missesTarget } from "./metrics";
import { failingChecks, isSound, type ProgressMemory, type Track } from "./state";
import { trackProgress, trendOf } from "./trend";
import { code } from "./wording";

const isOpen = (track: Track) => !track.checks.every(isSound);

/** The latest track that has not passed: a pass of one subject, or one test file, says nothing about the rest. */
const focusOf = <T extends Track>(tracks: T[]) => tracks.findLast(isOpen) ?? tracks.at(-1);

function fromVerdicts(memory: ProgressMemory): Progress | null {
  const reported = focusOf(memory.reported);
  const derived = memory.derived.findLast((track) => failingChecks(track).length > 0) ?? memory.derived.at(-1);
  const knowsMore =
    derived &&
    (!reported ||
      (failingChecks(derived).length > 0 &&
        (!isOpen(reported) || (trendOf(reported) === "unknown" && derived.lastVerdict > reported.lastVerdict))));
  if (!knowsMore) return reported ? trackProgress(reported) : null;

  const progress = trackProgress(derived);
  const command = code(derived.checks[0]?.name ?? "");
  const source = progress.summary.includes(command) ? ", run by the agent" : `, in the agent's own ${command}`;
  return { ...progress, summary: progress.summary + source };
}

function fromAll(memory: ProgressMemory): Progress {
  const checks = fromVerdicts(memory);
  const missed = memory.metrics.find(missesTarget);
  if (!checks) {
    const metric = missed ?? memory.metrics.find((each) => each.target !== null) ?? memory.metrics[0];
    if (metric) return metricProgress(metric);
    return { trend: "unknown", summary: "No checks, so progress is unknown", series: [], seriesLabel: null };
  }
  if (checks.trend === "passing" && missed) return metricProgress(missed);
  // A gate on a score fails the same way until the score gets there.
  const improving = checks.trend === "flat" || checks.trend === "unknown" ? improvingMetric(memory) : undefined;
  return improving ? metricProgress(improving) : checks;
}

export function progressOf(memory: ProgressMemory): Progress {
  const progress = fromAll(memory);
  const { lost, shelf, missedTargets } = memory;
  const forgotFailure =
    lost.unsound || lost.agentFailure || missedTargets.length > 0 || shelf.some((one) => !one.sound);
  if (progress.trend !== "passing" || !forgotFailure) return progress;
  return { ...progress, trend: "unknown", summary: `${progress.summary}, but some earlier checks have not passed` };
}
