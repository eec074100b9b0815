import { cookies } from "next/headers";
import { notFound } from "next/navigation";
import { AgentText } from "@/components/agent-text/text";
import { SeenChanges, SeenTree } from "@/components/review/seen-tree";
import { ChildRuns } from "@/components/run/child-runs";
import { RunDates } from "@/components/run/event-time";
import { RunHeader } from "@/components/run/header";
import { targetOf } from "@/components/run/run-bar";
import { RunTabs } from "@/components/run/tabs";
import { PageHeader } from "@/components/ui/page-header";
import { FILTER_COOKIE, nowHref } from "@/lib/present/project-filter";
import { versionOf, workToReview } from "@/lib/present/review";
import { readTab } from "@/lib/present/run-tabs";
import type { SearchParams } from "@/lib/present/timeline-query";
import { mayActIn } from "@/lib/server/context/project-roles";
import { requirePerson } from "@/lib/server/http/page-context";
import { getRun } from "@/lib/server/runs/read";
import { hasRunReported, readChildren, readRunFrame } from "@/lib/server/screens/run";
import { activityTab } from "./activity-tab";
import { RunBar } from "./bar";
import { checksTab } from "./checks-tab";
import { summaryTab } from "./summary-tab";

type Props = { params: Promise<{ id: string }>; searchParams: Promise<SearchParams> };

const HISTORY = { href: "/history", label: "History", isFallback: true };

export default async function RunPage({ params, searchParams }: Props) {
  const ctx = await requirePerson();
  const run = await getRun(ctx, (await params).id);
  if (!run) notFound();
  if (run.eventCount === 0 && !(await hasRunReported(ctx, run.id))) {
    return (
      <div className="max-w-3xl">
        <PageHeader
          back={HISTORY}
          title="Nothing is known of this run"
          description={
            <AgentText>{`Other runs name ${run.key} as their parent. It has reported nothing itself.`}</AgentText>
          }
        />
        <ChildRuns runId={run.id} {...(await readChildren(ctx, run))} />
      </div>
    );
  }
  const given = await searchParams;
  const filter = (await cookies()).get(FILTER_COOKIE)?.value;
  const frame = await readRunFrame(ctx, run, filter);
  const { parent, tabs, queue } = frame;
  const tab = readTab(given, tabs);
  const canAct = mayActIn(ctx.caller, run.project);
  const toNow = { href: nowHref(filter, run.project), label: "Now", isFallback: true };
  const list = run.review.status !== "none" || (run.state !== "finished" && frame.live) ? toNow : HISTORY;
  const back = parent ? { href: `/runs/${parent.id}`, label: targetOf(parent).title } : list;
  const { id, changes, findings, review, sharedWith } = run;
  return (
    // By its key, no state of one run's screen is carried to the next, whose buttons start out held.
    <SeenTree key={id} tree={versionOf(workToReview(run))}>
      <RunHeader
        {...{ run, back, queue }}
        cost={frame.cost}
        imported={frame.imported}
        isHeldUp={frame.isHeldUp}
        readerId={ctx.caller.id}
        canRename={canAct}
        now={ctx.clock.now()}
      />
      <RunTabs run={run} tabs={tabs} current={tab} />
      <RunDates undated={run.undated}>
        {tab === "summary" && (await summaryTab(ctx, run, frame))}
        {tab === "changes" && <SeenChanges run={{ id, changes, findings, review, sharedWith }} canAct={canAct} />}
        {tab === "checks" && (await checksTab(ctx, run, given))}
        {tab === "activity" && (await activityTab(ctx, run, given))}
      </RunDates>
      {canAct && <RunBar {...{ run, frame, tab }} nowHref={toNow.href} now={ctx.clock.now()} />}
    </SeenTree>
  );
}
