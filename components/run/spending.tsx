import Link from "next/link";
import { Section } from "@/components/ui/section";
import { StatusLabel } from "@/components/ui/status-label";
import { whyUnpriced } from "@/lib/core/prices";
import { formatCost } from "@/lib/present/cost";
import { formatUsd } from "@/lib/present/run";
import type { LimitsReport } from "@/lib/protocol/projects";
import type { Cost, Run } from "@/lib/protocol/runs";
import { formatDuration } from "@/lib/text/format";
import { LimitsButton } from "./limits-button";

/** Working is not green: being busy proves nothing. */
const PARTS = [
  ["workingMs", "Working", "fill-ink"],
  ["waitingMs", "Waiting for you", "fill-ask"],
  ["loopingMs", "Looping", "fill-bad"],
  ["blockedMs", "Blocked", "fill-warn"],
  ["idleMs", "Idle", "fill-edge"],
  ["unknownMs", "Unknown", "fill-line"],
] as const;

export const compact = (count: number) =>
  count.toLocaleString("en-US", { notation: "compact", maximumFractionDigits: 1 });

function TimeBar({ time }: Pick<Run, "time">) {
  let before = 0;
  const parts = PARTS.filter(([key]) => time[key] > 0).map(([key, label, fill]) => {
    const [x, width] = [before, (time[key] / time.totalMs) * 100];
    before += width;
    return { label, fill, x, width, ms: time[key] };
  });
  return (
    <div className="mb-3 border-line border-b pb-3">
      <svg aria-hidden className="h-3 w-full rounded-full">
        {parts.map(({ label, fill, x, width }) => (
          <rect
            key={label}
            x={`${x}%`}
            y="-2"
            width={`${width}%`}
            height="16"
            strokeWidth={2}
            className={`${fill} stroke-card`}
          />
        ))}
      </svg>
      <ul className="mt-2 flex flex-wrap gap-x-4 text-muted text-sm">
        {parts.map(({ label, fill, ms }) => (
          <li key={label} className="flex items-center gap-1.5">
            <svg aria-hidden viewBox="0 0 2 2" className={`size-2 ${fill}`}>
              <circle cx="1" cy="1" r="1" />
            </svg>
            {label} <span className="text-ink">{formatDuration(ms)}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}

function Meter({
  label,
  used,
  limit,
  format,
  words,
  unknown = "Not reported",
  blind = used === null,
}: {
  label: string;
  used: number | null;
  limit?: number;
  format: (value: number) => string;
  /** In place of `used`, formatted. */
  words?: string | null;
  unknown?: string;
  /** Not all that the limit measures is known. */
  blind?: boolean;
}) {
  const share = used !== null && limit ? Math.min(1, used / limit) : null;
  return (
    <div className={limit !== undefined && blind ? "col-span-2" : undefined}>
      <dt className="text-muted text-xs">{label}</dt>
      <dd className="text-sm">
        {used === null ? (
          <span className="text-muted">{unknown}</span>
        ) : (
          <span className="font-semibold">{words ?? format(used)}</span>
        )}
        {limit !== undefined && <span className="text-muted">{used === null ? "" : ` of ${format(limit)}`}</span>}
        {limit !== undefined && blind && (
          <span className="block">
            <StatusLabel tone="warn">The limit of {format(limit)} cannot hold</StatusLabel>
          </span>
        )}
        {share !== null && (
          <svg aria-hidden className="mt-1 h-1 w-full rounded-full bg-well">
            <rect
              width={`${share * 100}%`}
              height="4"
              className={share >= 1 ? "fill-bad" : share >= 0.8 ? "fill-warn" : "fill-ink"}
            />
          </svg>
        )}
      </dd>
    </div>
  );
}

interface Props {
  run: Run;
  /** The spend that counts toward the limits. It includes child runs, and leaves out time spent waiting. */
  report: LimitsReport;
  /** With imports, which count toward no limit. */
  wholeCost: Cost;
  hasChildren: boolean;
  canSet: boolean;
}

/** Where the time went, and spend against limits. */
export function Spending({ run, report: { limits, spent, cost: counted }, wholeCost, hasChildren, canSet }: Props) {
  const { time, usage, iteration, toolCalls } = run;
  const { inputTokens, outputTokens } = usage;
  const tokens = inputTokens === null && outputTokens === null ? null : (inputTokens ?? 0) + (outputTokens ?? 0);
  // Imported usage counts toward no limit, but was spent all the same.
  const meter = (measure: keyof typeof spent, own: number | null) => ({
    limit: limits[measure],
    used: spent[measure] ?? (limits[measure] === undefined ? own : null),
  });
  const iterations = meter("iterations", iteration);
  const cost = counted.usd !== null || counted.partial || limits.costUsd !== undefined ? counted : wholeCost;
  const costWords = formatCost(cost);
  return (
    <Section
      title={time.totalMs >= 1000 ? "Time" : "Spent"}
      aside={time.totalMs >= 1000 && formatDuration(time.totalMs)}
    >
      <div>
        {time.totalMs >= 1000 && <TimeBar time={time} />}
        <dl className="grid grid-cols-2 gap-x-6 gap-y-3">
          <Meter
            label="Cost"
            used={costWords ? cost.usd : null}
            limit={limits.costUsd}
            format={formatUsd}
            words={costWords}
            unknown={cost.partial ? "Unknown" : undefined}
            blind={cost.usd === null || (cost.partial && cost.usd < (limits.costUsd ?? 0))}
          />
          <Meter label="Tokens" {...meter("tokens", tokens)} format={compact} />
          {(iterations.used !== null || iterations.limit !== undefined) && (
            <Meter label="Iterations" {...iterations} format={String} />
          )}
          {limits.minutes !== undefined && (
            <Meter
              label="Time at work"
              {...meter("minutes", null)}
              format={(minutes) => formatDuration(minutes * 60_000)}
            />
          )}
          <Meter label="Tool calls" used={toolCalls || null} format={compact} />
        </dl>
        {cost.partial && (
          <p className="wrap-anywhere mt-3 text-muted text-sm">
            {costWords ? "Part of the" : "The"} cost is unknown, because {whyUnpriced(cost)}.{" "}
            {cost.unpricedModels.length > 0 && (
              <Link href="/settings/prices" prefetch={false} className="underline">
                See prices
              </Link>
            )}
          </p>
        )}
        <div className="mt-3 flex items-center justify-between gap-3 *:shrink-0 empty:hidden">
          {canSet && <LimitsButton runId={run.id} limits={limits} spent={spent} cost={counted} />}
          {hasChildren && (spent.costUsd ?? spent.tokens) !== null && (
            <p className="shrink! text-muted text-xs">Cost and tokens include its child runs.</p>
          )}
        </div>
      </div>
    </Section>
  );
}
