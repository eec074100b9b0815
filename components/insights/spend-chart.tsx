import { formatTotal } from "@/lib/present/cost";
import type { Insights } from "@/lib/protocol/insights";
import type { Spend } from "@/lib/protocol/spend";
import { BucketAxis, bucketLabels } from "./bucket-axis";
import { percent } from "./parts";

const [TOP, BASE, HEIGHT] = [18, 98, 118];

interface Props {
  insights: Insights;
  buckets: Spend["buckets"];
  /** The name of the period before, if it has anything to show. */
  before: string | null;
}

export function SpendChart({ insights, buckets, before }: Props) {
  const amounts = buckets.flatMap((bucket) => [bucket, bucket.previous]);
  const most = Math.max(...amounts.map(({ usd }) => usd ?? 0));
  const tallest = amounts.find(({ usd }) => usd === most);
  if (most === 0 || !tallest) return null;
  const labels = bucketLabels(insights);
  const words = buckets.map((bucket, index) => {
    const earlier = before ? `, and ${formatTotal(bucket.previous) ?? "unknown"} ${before}` : "";
    return `${labels[index]}: ${formatTotal(bucket) ?? "unknown"}${earlier}.`;
  });
  const bar = (usd: number | null, start: number, width: number, fill: string) => {
    if (!usd) return null;
    const height = Math.max(1, (usd / most) * (BASE - TOP));
    const across = { x: percent(start / buckets.length), width: percent(width / buckets.length) };
    return <rect {...across} y={BASE - height} height={height} rx={2} className={fill} />;
  };
  return (
    <svg role="img" aria-label={words.join(" ")} height={HEIGHT} className="mt-3 w-full">
      <BucketAxis
        labels={labels}
        most={formatTotal(tallest, 10) ?? ""}
        timeZone={insights.timeZone}
        top={TOP}
        base={BASE}
      />
      {buckets.map(({ from, usd, previous }, index) => (
        <g key={from}>
          <title>{words[index]}</title>
          {bar(previous.usd, index + 0.12, 0.3, "fill-edge")}
          {before ? bar(usd, index + 0.46, 0.42, "fill-ink") : bar(usd, index + 0.18, 0.64, "fill-ink")}
        </g>
      ))}
    </svg>
  );
}
