import { Card } from "@/components/ui/card";
import type { Insights } from "@/lib/protocol/insights";
import type { TimeSpent } from "@/lib/protocol/runs";
import { formatHours } from "@/lib/text/format";
import { BucketAxis, bucketLabels } from "./bucket-axis";
import { type Part, percent, stack } from "./parts";

/** Idle time is not charted: a conversation left open is idle all day, which would dwarf the other parts. */
const CHARTED: Part[] = ["workingMs", "waitingMs", "loopingMs", "blockedMs"];
const [TOP, BASE, HEIGHT] = [18, 128, 148];

function Columns({ insights }: { insights: Insights }) {
  const { buckets, timeZone } = insights;
  const most = Math.max(...buckets.map(({ time }) => CHARTED.reduce((sum, part) => sum + time[part], 0)));
  if (most === 0) return null;
  const labels = bucketLabels(insights);
  const width = 1 / buckets.length;
  const columns = buckets.map(({ from, time }, index) => {
    const [label, parts] = [labels[index], stack(time, CHARTED, most)];
    const said = parts.map(({ name, ms }) => `${name.toLowerCase()} ${formatHours(ms)}`).join(", ");
    return { from, parts, words: said && `${label}: ${said}.` };
  });
  return (
    <svg role="img" aria-label={columns.map(({ words }) => words).join(" ")} height={HEIGHT} className="mb-4 w-full">
      <BucketAxis labels={labels} most={formatHours(most)} timeZone={timeZone} top={TOP} base={BASE} />
      {columns.map(({ from, parts, words }, index) => (
        <g key={from}>
          <title>{words}</title>
          {parts.map(({ part, start, share, fill }) => (
            <rect
              key={part}
              x={percent((index + 0.18) * width)}
              width={percent(0.64 * width)}
              y={BASE - (start + share) * (BASE - TOP)}
              height={Math.max(1, share * (BASE - TOP) - 1)}
              rx={2}
              className={fill}
            />
          ))}
        </g>
      ))}
    </svg>
  );
}

export function TimeChart({ insights, time }: { insights: Insights; time: TimeSpent }) {
  const parts = stack(time, [...CHARTED, "idleMs", "unknownMs"], time.totalMs);
  return (
    <Card>
      <Columns insights={insights} />
      <svg aria-hidden className="h-2.5 w-full rounded-full">
        {parts.map(({ part, start, share, fill }) => (
          <rect key={part} x={percent(start)} width={percent(share)} height="100%" className={fill} />
        ))}
      </svg>
      <dl className="mt-3 flex flex-wrap gap-x-5 gap-y-1 text-sm">
        {parts.map(({ part, name, ms, fill }) => (
          <div key={part} className="flex gap-1.5">
            <dt className="flex items-center gap-1.5 text-muted">
              <svg aria-hidden className="size-2.5">
                <rect width="100%" height="100%" rx={2} className={fill} />
              </svg>
              {name}
            </dt>
            <dd className="font-semibold tabular-nums">{formatHours(ms)}</dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}
