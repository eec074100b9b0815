import type { EventRef } from "@/lib/core/log";
import type { EventOf } from "@/lib/protocol/events";
import type { Trend } from "@/lib/protocol/runs";
import { digest } from "../steps/fingerprint";
import type { Headline, Metric, ProgressMemory } from "./state";

const METRICS_KEPT = 8;
const MISSED_KEPT = 50;
const VALUES_KEPT = 20;
/** After this many readings without a new best, the earlier climb no longer counts. */
const PLATEAU = 6;
/** How many standard errors a slope must reach to stand out from the noise. */
const CLEAR_SLOPE = 1.5;

const direction = (metric: Pick<Metric, "better">) => (metric.better === "lower" ? -1 : 1);
const latest = (metric: Metric) => metric.values.at(-1) ?? metric.best.value;

const meetsTarget = (metric: Metric) =>
  metric.target !== null && direction(metric) * (latest(metric) - metric.target) >= 0;

export const missesTarget = (metric: Metric) => metric.target !== null && !meetsTarget(metric);

export function observeMetric(memory: ProgressMemory, event: EventOf<"metric">, ref: EventRef): void {
  const best = { value: event.value, ref, atVerdict: memory.verdicts };
  let metric = memory.metrics.find((each) => each.name === event.name);
  if (!metric) {
    metric = { name: event.name, target: null, better: null, values: [], best, sinceBest: -1, lastId: ref.id };
    memory.metrics.push(metric);
  }
  const turned = direction({ better: event.better ?? metric.better }) !== direction(metric);
  metric.target = event.target ?? metric.target;
  metric.better = event.better ?? metric.better;
  metric.values = [...metric.values, event.value].slice(-VALUES_KEPT);
  metric.lastId = ref.id;
  metric.sinceBest += 1;
  if (turned || direction(metric) * (event.value - metric.best.value) > 0) {
    metric.best = best;
    metric.sinceBest = 0;
  }

  const key = digest(event.name);
  if (metric.target !== null) memory.missedTargets = memory.missedTargets.filter((each) => each !== key);

  // A missed target is the last to be forgotten. Among equals the newest goes, so that the others build a history.
  if (memory.metrics.length > METRICS_KEPT) {
    const spare = memory.metrics.findLast((each) => each.target === null) ?? memory.metrics.findLast(meetsTarget);
    memory.metrics = memory.metrics.filter((each) => each !== (spare ?? metric));
    // When this list is full too, "more" stands for the rest. It is no digest, so no later reading removes it.
    const entry = memory.missedTargets.length < MISSED_KEPT ? key : "more";
    if (!spare && !memory.missedTargets.includes(entry)) memory.missedTargets.push(entry);
  }
}

/** The least-squares slope, in standard errors. */
function slopeScore(raw: number[]): number {
  const scale = Math.max(...raw.map(Math.abs)) || 1;
  const values = raw.map((value) => value / scale);
  const mean = values.reduce((all, value) => all + value, 0) / values.length;
  const points = values.map((value, index) => ({ x: index - (values.length - 1) / 2, y: value - mean }));
  const spread = points.reduce((all, { x }) => all + x * x, 0);
  const slope = points.reduce((all, { x, y }) => all + x * y, 0) / spread;
  if (Math.abs(slope) < 1e-12) return 0;
  const noise = points.reduce((all, { x, y }) => all + (y - slope * x) ** 2, 0) / Math.max(1, values.length - 2);
  return slope / Math.sqrt(noise / spread);
}

export function metricTrend(metric: Metric): Trend {
  if (meetsTarget(metric)) return "passing";
  if (metric.values.length < 2) return "unknown";
  const values = metric.sinceBest >= PLATEAU ? metric.values.slice(-metric.sinceBest) : metric.values;
  const score = direction(metric) * slopeScore(values);
  if (score >= CLEAR_SLOPE) return "converging";
  if (score <= -CLEAR_SLOPE) return "regressing";
  // In a short series, noise drowns any slope. A new best is the better sign there.
  return metric.sinceBest === 0 && score > 0 ? "converging" : "flat";
}

export const formatValue = (value: number) =>
  Math.abs(value) >= 1e15 || (value !== 0 && Math.abs(value) < 1e-6)
    ? value.toExponential(2)
    : value.toLocaleString(
        "en-US",
        Math.abs(value) >= 100 ? { maximumFractionDigits: 1 } : { maximumSignificantDigits: 4 },
      );

export function metricProgress(metric: Metric): Headline {
  const trend = metricTrend(metric);
  const now = formatValue(latest(metric));
  const earlier = trend === "regressing" ? metric.best.value : (metric.values[0] ?? 0);
  const moved = trend === "converging" || trend === "regressing";
  const value = moved ? `${formatValue(earlier)} → ${now}` : trend === "flat" ? `stays near ${now}` : `is ${now}`;
  const target = metric.target === null ? "" : `, target ${formatValue(metric.target)}`;
  return { trend, summary: `${metric.name} ${value}${target}`, series: metric.values, seriesLabel: metric.name };
}

/** A metric that its sender gave a direction has set a new best within the last few verdicts. */
export function improvingMetric(memory: ProgressMemory): Metric | undefined {
  return memory.metrics.find(
    (metric) =>
      (metric.target === null ? metric.better !== null : missesTarget(metric)) &&
      memory.verdicts - metric.best.atVerdict < 4 &&
      metricTrend(metric) === "converging",
  );
}
