import { PastFinding } from "@/components/run/finding-card";
import { Decisions } from "@/components/run/record";
import { StuckMark } from "@/components/run/stuck-mark";
import { Timeline } from "@/components/run/timeline";
import { Fold } from "@/components/ui/fold";
import { readTimelineQuery, type SearchParams } from "@/lib/present/timeline-query";
import type { Run } from "@/lib/protocol/runs";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { mayActIn } from "@/lib/server/context/project-roles";
import { readRunDecisions } from "@/lib/server/screens/run";
import { readTimeline } from "@/lib/server/screens/timeline";

const PAST_FINDINGS = 10;

export async function activityTab(ctx: Context<Person>, run: Run, given: SearchParams) {
  const query = readTimelineQuery(given);
  const [page, record] = await Promise.all([readTimeline(ctx, run, query), readRunDecisions(ctx, run)]);
  const canAct = mayActIn(ctx.caller, run.project);
  const past = run.findings
    .filter(({ open, dismissed }) => !open || dismissed)
    .slice(-PAST_FINDINGS)
    .toReversed();
  // On a phone the two folds come first, or they would be sixty entries away.
  return (
    <div className="flex flex-col gap-4 lg:flex-row-reverse lg:items-start lg:justify-end lg:gap-8">
      <div className="min-w-0 space-y-3 empty:hidden lg:flex-[5]">
        <Decisions runId={run.id} {...record} />
        {past.length > 0 && (
          <Fold label="Earlier findings" aside={past.length}>
            <ul className="divide-y divide-line">
              {past.map((finding) => (
                <PastFinding key={finding.id} runId={run.id} finding={finding} canAct={canAct} />
              ))}
            </ul>
          </Fold>
        )}
        {canAct && !run.markedStuck ? (
          <div className="flex items-center justify-between gap-3 text-muted text-sm">
            Did this run get stuck?
            <StuckMark run={run} canAct />
          </div>
        ) : (
          <StuckMark run={run} canAct={canAct} />
        )}
      </div>
      <div className="min-w-0 lg:max-w-3xl lg:flex-[6]">
        <Timeline run={run} page={page} query={query} />
      </div>
    </div>
  );
}
