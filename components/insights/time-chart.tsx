import { Card } from "@/components/ui/card";
import { formatHours, type Insights } from "@/lib/protocol/insights";
import type { TimeSpent } from "@/lib/protocol/runs";
import { type Part, percent, stack } from "./parts";

/** A conversation that is left open is idle all day, which would flatten every other part. */
const CHARTED: Part[] = ["workingMs", "waitingMs", "loopingMs", "blockedMs"];
const [TOP, BASE, HEIGHT] = [18, 128, 148];
const MOST_LABELS = 8;

function labelFormat({ buckets, from, to }: Insights): Intl.DateTimeFormatOptions {
  if (Date.parse(to) - Date.parse(from) <= 86_400_000) return { hour: "2-digit", minute: "2-digit" };
  return buckets.length <= MOST_LABELS ? { weekday: "short" } : { day: "numeric", month: "short" };
}

function Columns({ insights }: { insights: Insights }) {
  const { buckets, timeZone } = insights;
  const most = Math.max(...buckets.map(({ time }) => CHARTED.reduce((sum, part) => sum + time[part], 0)));
  if (most === 0) return null;
  const format = new Intl.DateTimeFormat("en-GB", { timeZone, ...labelFormat(insights) });
  const every = buckets.length <= MOST_LABELS ? 1 : Math.ceil(buckets.length / 5);
  const width = 1 / buckets.length;
  const columns = buckets.map(({ from, time }) => {
    const [label, parts] = [format.format(new Date(from)), stack(time, CHARTED, most)];
    const said = parts.map(({ name, ms }) => `${name.toLowerCase()} ${formatHours(ms)}`).join(", ");
    return { from, label, parts, words: said && `${label}: ${said}.` };
  });
  return (
    <svg role="img" aria-label={columns.map(({ words }) => words).join(" ")} height={HEIGHT} className="mb-4 w-full">
      <text y={11} className="fill-muted text-xs">
        {formatHours(most)}
      </text>
      <text x="100%" y={11} textAnchor="end" className="fill-muted text-xs">
        {timeZone}
      </text>
      <line x2="100%" y1={TOP} y2={TOP} strokeDasharray="2 4" className="stroke-edge/60" />
      <line x2="100%" y1={BASE} y2={BASE} className="stroke-line" />
      {columns.map(({ from, label, parts, words }, index) => (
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
          {index % every === Math.floor(every / 2) && index < columns.length - Math.floor(every / 3) && (
            <text x={percent((index + 0.5) * width)} y={HEIGHT - 4} textAnchor="middle" className="fill-muted text-xs">
              {label}
            </text>
          )}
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
