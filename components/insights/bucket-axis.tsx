import type { Insights } from "@/lib/protocol/insights";
import { percent } from "./parts";

const MOST_LABELS = 8;

function labelFormat({ buckets, from, to }: Insights): Intl.DateTimeFormatOptions {
  if (Date.parse(to) - Date.parse(from) <= 86_400_000) return { hour: "2-digit", minute: "2-digit" };
  return buckets.length <= MOST_LABELS ? { weekday: "short" } : { day: "numeric", month: "short" };
}

/** The name of each day or hour, in the zone in which they were counted. */
export function bucketLabels(insights: Insights): string[] {
  const format = new Intl.DateTimeFormat("en-GB", { timeZone: insights.timeZone, ...labelFormat(insights) });
  return insights.buckets.map(({ from }) => format.format(new Date(from)));
}

interface Props {
  labels: string[];
  /** What a column that reaches `top` stands for. */
  most: string;
  timeZone: string;
  top: number;
  base: number;
}

/** The lines and words around a chart that has a column for each day or hour. It needs 20 px under `base`. */
export function BucketAxis({ labels, most, timeZone, top, base }: Props) {
  const every = labels.length <= MOST_LABELS ? 1 : Math.ceil(labels.length / 5);
  const shown = labels
    .map((label, index) => ({ label, index, x: percent((index + 0.5) / labels.length) }))
    .filter(({ index }) => index % every === Math.floor(every / 2) && index < labels.length - Math.floor(every / 3));
  return (
    <g className="fill-muted text-xs">
      <text y={top - 7}>{most}</text>
      <text x="100%" y={top - 7} textAnchor="end">
        {timeZone}
      </text>
      <line x2="100%" y1={top} y2={top} strokeDasharray="2 4" className="stroke-edge/60" />
      <line x2="100%" y1={base} y2={base} className="stroke-line" />
      {shown.map(({ label, x }) => (
        <text key={x} x={x} y={base + 16} textAnchor="middle">
          {label}
        </text>
      ))}
    </g>
  );
}
