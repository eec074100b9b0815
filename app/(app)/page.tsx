import { cookies } from "next/headers";
import { AwaySwitch } from "@/components/now/away";
import { MineOrAll } from "@/components/now/mine-or-all";
import { ProjectPicker } from "@/components/now/project-picker";
import { RememberVisit } from "@/components/now/remember-visit";
import { RequestCard } from "@/components/now/request-card";
import { RowSection } from "@/components/now/row-section";
import { SameActionCard } from "@/components/now/same-action-card";
import { SetupChecklist } from "@/components/now/setup-checklist";
import { SilentHostRow } from "@/components/now/silent-host-row";
import { TotalsLine } from "@/components/now/totals-line";
import { Welcome } from "@/components/now/welcome";
import { RequestRow } from "@/components/request/request-row";
import { RunRow } from "@/components/run/run-row";
import { LapseCard } from "@/components/schedules/lapse-card";
import { KeepForOffline } from "@/components/shell/installed";
import { ButtonLink } from "@/components/ui/button";
import { RefreshAfter } from "@/components/ui/clock";
import { Disclosure } from "@/components/ui/disclosure";
import { PageHeader } from "@/components/ui/page-header";
import { Panes } from "@/components/ui/panes";
import { Section } from "@/components/ui/section";
import { WriteButton } from "@/components/ui/write-button";
import type { CardOfRequests } from "@/lib/present/request-cards";
import { isOutOfQuota, NOT_DELIVERED_HEADING } from "@/lib/present/run";
import { param, type SearchParams } from "@/lib/present/timeline-query";
import { type FlaggedRun, finishedAfter, headline, rowsInSight } from "@/lib/present/triage";
import { hasRole } from "@/lib/protocol/access";
import type { Run } from "@/lib/protocol/runs";
import { mayActIn } from "@/lib/server/context/project-roles";
import { requirePerson, withKeptPlans } from "@/lib/server/http/page-context";
import { projectChoices } from "@/lib/server/projects/list";
import { readChecklist } from "@/lib/server/screens/checklist";
import { readNow } from "@/lib/server/screens/now";
import { LINGER_MS } from "@/lib/server/screens/request-queue";
import { plural } from "@/lib/text/format";

const VISIT_COOKIE = "loopwatch.visited";

/** On a busy screen another change takes a closed request's card away meanwhile, which saves a refresh. */
const GRACE_MS = 5000;

const NON_BLOCKING_IN_SIGHT = 2;
const RESTING_IN_SIGHT = 5;

export default async function NowPage({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const ctx = withKeptPlans(await requirePerson());
  const person = ctx.caller;
  const lastVisit = Math.max(0, Number((await cookies()).get(VISIT_COOKIE)?.value)) || undefined;
  const given = await searchParams;
  const pages = /^\d{1,3}$/.test(param(given.pages) ?? "") ? Number(given.pages) : undefined;
  const [screen, checklist] = await Promise.all([
    readNow(ctx, { project: param(given.project), lastVisit, pages }),
    readChecklist(ctx),
  ]);
  const { now, sorted, cards, totals, projects, pendingCount, hosts, otherHosts, shows, lapses, failed } = screen;
  const switchable = hosts.filter((host) => mayActIn(person, host.project));
  const canSwitch = switchable.length > 0 || hosts.length === 0;
  const above = (
    <div className="flex flex-wrap items-center gap-x-2">
      <div className="min-w-16 flex-1 basis-0">
        {!screen.isEmpty && <ProjectPicker projects={projects} current={screen.project} />}
      </div>
      {hosts.length + otherHosts.length > 0 && (
        <AwaySwitch hosts={canSwitch ? switchable : hosts} others={otherHosts} canAct={canSwitch} />
      )}
    </div>
  );
  if (screen.isEmpty) {
    return (
      <>
        <PageHeader
          title="No agent has reported yet"
          description="Runs appear here as soon as one does."
          above={above}
        />
        <Welcome viewerRole={person.role} project={(await projectChoices(ctx))[0]} checklist={checklist} />
      </>
    );
  }

  const card = (all: CardOfRequests) =>
    all.length > 1 ? (
      <SameActionCard key={all[0].request.id} all={all} now={now} />
    ) : (
      <RequestCard key={all[0].request.id} asked={all[0]} now={now} />
    );
  // A budget's request blocks no one run, but all of them wait for it.
  const blocking = cards.filter(([{ request }]) => request.blocking || request.hold);
  const open = blocking.flat().filter(({ request }) => request.status === "pending");
  const isForReader = shows !== "all" && open.some(({ request }) => mayActIn(person, request.project));
  const blockingTitle = isForReader ? "Needs you" : open.length > 0 ? "Needs a decision" : "No longer waiting";
  const nonBlocking = cards.filter((one) => !blocking.includes(one));
  const folded = nonBlocking.slice(NON_BLOCKING_IN_SIGHT);
  const { leftOut, morePages, project } = screen;
  const moreHref = `/?${new URLSearchParams({ ...(project && { project }), pages: `${morePages}` })}`;

  const row = (run: Run) => <RunRow key={run.id} run={run} now={now} readerId={person.id} />;
  const flaggedRow = ({ root, run, others }: FlaggedRun) => (
    <RunRow
      key={run.id}
      {...{ root, run, now }}
      readerId={person.id}
      note={others > 0 && `and ${plural(others, "related run")}`}
      queued={screen.queued.get(run.id)}
    />
  );
  const stuck = [
    ...sorted.silentHosts.map((silent) => (
      <SilentHostRow key={silent.host} {...silent} now={now} readerId={person.id} />
    )),
    ...sorted.stuck.map(flaggedRow),
  ];
  const undelivered = screen.undelivered.map((request) => <RequestRow key={request.id} request={request} now={now} />);
  const working = sorted.working.map(({ run, children }) => (
    <RunRow
      key={run.id}
      run={run}
      now={now}
      readerId={person.id}
      note={children > 0 && plural(children, "child run")}
    />
  ));
  const { stopped, sentBack, ready, askedOthers } = sorted;
  const outOfQuota = sorted.resting.filter(isOutOfQuota);
  const resting = sorted.resting.filter((run) => !isOutOfQuota(run) && !failed.includes(run));
  const paused = stopped.filter(({ run }) => run.state === "paused");
  const asking = stopped.filter(({ run }) => run.state !== "paused");
  const [
    stuckRows,
    sentBackRows,
    readyRows,
    askingRows,
    pausedRows,
    undeliveredRows,
    failedRows,
    askedOthersRows,
    workingRows,
    quotaRows,
    restingRows,
  ] = rowsInSight([
    ...[stuck, sentBack, ready, asking, paused, undelivered, failed, askedOthers, working, outOfQuota].map(
      ({ length }) => length,
    ),
    Math.min(resting.length, RESTING_IN_SIGHT),
  ]);
  const fresh = resting.filter((run) => lastVisit && finishedAfter(run, lastVisit)).length;

  const main = (
    <>
      {blocking.length > 0 && <Section title={blockingTitle}>{blocking.map(card)}</Section>}
      <RowSection title="Stuck" rows={stuck} inSight={stuckRows} />
      <RowSection title="Needs a reply" rows={asking.map(flaggedRow)} inSight={askingRows} />
      <RowSection title="Paused" rows={paused.map(flaggedRow)} inSight={pausedRows} />
      {nonBlocking.length > 0 && (
        <Section title="Asked, without waiting">
          {nonBlocking.slice(0, NON_BLOCKING_IN_SIGHT).map(card)}
          {folded.length > 0 && (
            <Disclosure label={plural(folded.flat().length, "more request")}>{folded.map(card)}</Disclosure>
          )}
        </Section>
      )}
      {leftOut > 0 && (
        <div className="mt-3 flex min-h-11 items-center justify-between gap-3 px-0.5 text-muted text-sm">
          {plural(leftOut, "further request")} {leftOut === 1 ? "is" : "are"} waiting.
          {morePages && (
            <ButtonLink href={moreHref} scroll={false} replace className="shrink-0 text-ink">
              Show more
            </ButtonLink>
          )}
        </div>
      )}
      <RowSection title={NOT_DELIVERED_HEADING} rows={undelivered} inSight={undeliveredRows} />
      <RowSection title="Failed" rows={failed.map(row)} inSight={failedRows} />
      <RowSection title="Ready for review" rows={ready.map(row)} inSight={readyRows} />
      <RowSection title="Sent back" rows={sentBack.map(row)} inSight={sentBackRows} />
      {lapses.length > 0 && (
        <Section title="Schedules">
          {lapses.map((lapse) => (
            <LapseCard key={lapse.id} lapse={lapse} mayDismiss={mayActIn(person, lapse.project)} />
          ))}
        </Section>
      )}
    </>
  );
  const side = (
    <>
      <RowSection title="Waiting for someone else" rows={askedOthers.map(flaggedRow)} inSight={askedOthersRows} />
      <RowSection title="Working" rows={working} inSight={workingRows} />
      <RowSection title="Waiting for quota" rows={outOfQuota.map(row)} inSight={quotaRows} />
      <RowSection
        title="Finished or idle"
        rows={resting.map(row)}
        inSight={restingRows}
        aside={fresh > 0 && `${screen.moreAreFresh ? "Over " : ""}${fresh} since your last visit`}
      />
      {screen.capped && (
        <ButtonLink href="/history" className="mt-4 w-full">
          More runs than fit here: see History
        </ButtonLink>
      )}
      {checklist && <SetupChecklist checklist={checklist} />}
      {screen.hasRemovableDemo && (
        <div className="mt-4 flex items-center justify-between gap-3 px-0.5 text-muted text-sm">
          The project “demo” is scripted.
          <WriteButton label="Remove demo" method="DELETE" path="/api/v1/demo" />
        </div>
      )}
    </>
  );
  const title = headline({ ...screen.counts, pending: pendingCount, ready: screen.readyCount, lapses: lapses.length });
  return (
    <>
      <PageHeader
        title={title}
        description={totals && <TotalsLine {...totals} isOwner={hasRole(person.role, "owner")} />}
        above={above}
        action={shows && <MineOrAll current={shows} />}
      />
      <Panes main={main} side={side} />
      {cards
        .flat()
        .map(
          ({ request: { id, closedAt } }) =>
            closedAt && <RefreshAfter key={id} ms={LINGER_MS + GRACE_MS} at={closedAt} now={now} />,
        )}
      <RememberVisit cookie={VISIT_COOKIE} now={now} />
      <KeepForOffline />
    </>
  );
}
