import { TEXT, type Tone } from "@/components/ui/tone";

/** A line through the values, each above the middle of its column. The sentence beside it says the same in words. */
export function Chart({ values, tone, className }: { values: number[]; tone: Tone; className: string }) {
  if (values.length < 2) return null;
  // The axis starts at zero for counts, so that 41 → 40 does not fill the chart's height.
  const low = values.every(Number.isInteger) ? Math.min(0, ...values) : Math.min(...values);
  const span = Math.max(...values) - low;
  const points = values.map((value, at) => {
    const [x, y] = [((at + 0.5) / values.length) * 100, span === 0 ? 50 : 90 - ((value - low) / span) * 80];
    return `${x.toFixed(1)},${y.toFixed(1)}`;
  });
  const pen = {
    fill: "none",
    stroke: "currentColor",
    strokeLinecap: "round",
    strokeLinejoin: "round",
    vectorEffect: "non-scaling-stroke",
  } as const;
  return (
    <svg
      aria-hidden
      viewBox="0 0 100 100"
      preserveAspectRatio="none"
      className={`shrink-0 overflow-visible ${TEXT[tone]} ${className}`}
    >
      <polyline points={points.join(" ")} strokeWidth={2} {...pen} />
      <path d={`M${points.at(-1)}h0`} strokeWidth={7} {...pen} />
    </svg>
  );
}
