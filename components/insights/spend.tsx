import Link from "next/link";
import { Card, CardList } from "@/components/ui/card";
import { Disclosure } from "@/components/ui/disclosure";
import { plainTitle } from "@/lib/present/agent-text";
import { formatTotal } from "@/lib/present/cost";
import type { Insights } from "@/lib/protocol/insights";
import type { Spend as SpendFigures } from "@/lib/protocol/spend";
import { plural } from "@/lib/text/format";
import { LeftOut } from "./left-out";
import { SpendChart } from "./spend-chart";
import { SpendShares } from "./spend-shares";

function periodNames(days: number): { columns: [string, string]; before: string } {
  if (days === 7) return { columns: ["This week", "Week before"], before: "the week before" };
  if (days === 1) return { columns: ["24 hours", "Day before"], before: "the day before" };
  return { columns: [`${days} days`, `${days} before`], before: `in the ${days} days before` };
}

function Figure({ name, value, of }: { name: string; value: string; of: string | false }) {
  return (
    <div>
      <dt className="text-muted text-xs">{name}</dt>
      <dd className="font-semibold">{value}</dd>
      {of && <dd className="text-muted text-xs">{of}</dd>}
    </div>
  );
}

function Outcomes({ stuck, accepted: { changes, costed, each, runs } }: SpendFigures) {
  return (
    <>
      <dl className="mt-3 grid grid-cols-2 gap-3 border-line border-t pt-3 tabular-nums">
        <Figure
          name="Runs that got stuck"
          value={stuck.runs > 0 ? (formatTotal(stuck) ?? "unknown") : "None"}
          of={stuck.runs > 0 && `in ${plural(stuck.runs, "run")}`}
        />
        <Figure
          name="Per accepted change"
          value={changes > 0 ? (formatTotal(each) ?? "unknown") : "None accepted"}
          of={costed > 0 && (costed < changes ? `from ${costed} of ${changes} accepted` : `${changes} accepted`)}
        />
      </dl>
      {runs.length > 0 && (
        <div className="-mb-3">
          <Disclosure label="Accepted changes, costliest first">
            <ul>
              {runs.map((run) => (
                <li key={run.runId}>
                  <Link
                    href={`/runs/${run.runId}`}
                    prefetch={false}
                    className="flex min-h-11 items-center gap-3 text-sm"
                  >
                    <span className="min-w-0 flex-1 truncate underline underline-offset-2">
                      {plainTitle(run.title)}
                    </span>
                    {run.changes > 1 && <span className="text-muted">{run.changes} changes</span>}
                    <span className="font-semibold tabular-nums">{formatTotal(run) ?? "unknown"}</span>
                  </Link>
                </li>
              ))}
            </ul>
          </Disclosure>
        </div>
      )}
    </>
  );
}

interface Props {
  insights: Insights;
  spend: SpendFigures;
  days: number;
  isOwner: boolean;
}

export function Spend({ insights, spend, days, isOwner }: Props) {
  const { total, buckets, repositories, models, people, unreportedRuns } = spend;
  const names = periodNames(days);
  // A period with nothing stored may be from before Loopwatch watched, so it is not shown as having cost nothing.
  const before = total.previous.usd === 0 && !total.previous.partial ? null : names.before;
  const columns: [string] | [string, string] = before ? names.columns : [names.columns[0]];
  const unpriced = models.filter(({ partial }) => partial).map(({ name }) => name);
  return (
    <div className="grid items-start gap-3 lg:grid-cols-2 lg:gap-6">
      <Card>
        <div className="flex flex-wrap items-baseline justify-between gap-x-3 tabular-nums">
          <p className="font-bold text-2xl tracking-tight">{formatTotal(total) ?? "Cost unknown"}</p>
          {before && (
            <p className="flex items-center gap-1.5 text-muted text-sm">
              <span aria-hidden className="size-2.5 rounded-xs bg-edge" />
              {formatTotal(total.previous) ?? "unknown"} {before}
            </p>
          )}
        </div>
        <LeftOut models={unpriced} runs={unreportedRuns} isOwner={isOwner} />
        <SpendChart insights={insights} buckets={buckets} before={before} />
        <Outcomes {...spend} />
      </Card>
      <CardList className="empty:hidden">
        <SpendShares title="Repository" unnamed="No repository" shares={repositories} columns={columns} />
        <SpendShares title="Model" unnamed="Not reported" shares={models} columns={columns} />
        <SpendShares title="Person" unnamed="No owner" shares={people} columns={columns} />
      </CardList>
    </div>
  );
}
