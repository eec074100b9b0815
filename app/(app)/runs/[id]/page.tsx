import { notFound } from "next/navigation";
import { Words } from "@/components/agent-text/text";
import { MuteButton } from "@/components/notify/mute-button";
import { DeleteRunButton } from "@/components/projects/delete-run-button";
import { RequestRow } from "@/components/request/request-row";
import { About, Asked, BlindSpots } from "@/components/run/about";
import { ChildRuns, needsSomeone } from "@/components/run/child-runs";
import { Context } from "@/components/run/context";
import { CloseButton } from "@/components/run/controls";
import { FindingCard, PastFinding } from "@/components/run/finding-card";
import { NodeGraph } from "@/components/run/graph";
import { Latest } from "@/components/run/latest";
import { Progress } from "@/components/run/progress";
import { Decisions, Effects } from "@/components/run/record";
import { RunBar, targetOf } from "@/components/run/run-bar";
import { Spending } from "@/components/run/spending";
import { Timeline } from "@/components/run/timeline";
import { CardList } from "@/components/ui/card";
import { PageHeader } from "@/components/ui/page-header";
import { Panes } from "@/components/ui/panes";
import { Section } from "@/components/ui/section";
import { StatusLabel } from "@/components/ui/status-label";
import { requirePerson } from "@/lib/access/require-person";
import { hasRole } from "@/lib/protocol/access";
import { ago, liveFindings, placeOf, statusOf } from "@/lib/protocol/present/run";
import { param, readTimelineQuery, type SearchParams } from "@/lib/protocol/present/timeline-query";
import { getRun } from "@/lib/runs/read";
import { readRunDetails } from "@/lib/screens/run";
import { readTimeline } from "@/lib/screens/timeline";

type Props = { params: Promise<{ id: string }>; searchParams: Promise<SearchParams> };

const PAST_FINDINGS = 10;

export default async function RunPage({ params, searchParams }: Props) {
  const person = await requirePerson();
  const run = await getRun(person, (await params).id);
  if (!run) notFound();
  const given = await searchParams;
  const query = readTimelineQuery(given);
  const roundsUpTo = /^\d{1,9}$/.test(param(given.rounds) ?? "") ? Number(given.rounds) : undefined;
  const [details, page] = await Promise.all([
    readRunDetails(person, run, roundsUpTo),
    readTimeline(person, run, query),
  ]);
  const { parent, pending, family, directives, record, limits, context, muting } = details;
  const childInTrouble = family.members.some((member) => needsSomeone(member.run));

  const now = Date.now();
  const canAct = hasRole(person.role, "reviewer");
  const canDirect = canAct && run.state !== "finished";
  const status = statusOf(run);
  const live = liveFindings(run);
  const past = run.findings
    .filter((finding) => !live.includes(finding))
    .slice(-PAST_FINDINGS)
    .toReversed();
  const stoppedAt = run.finishedAt ?? (run.state === "idle" ? run.idle?.since : null);
  const when = stoppedAt ? ago(stoppedAt, now) : run.lastEventAt && `active ${ago(run.lastEventAt, now)}`;

  const list =
    run.state === "finished" || !details.live ? { href: "/history", label: "History" } : { href: "/", label: "Now" };

  const main = (
    <>
      {pending.length + live.length > 0 && (
        <div className="space-y-3">
          {pending.length > 0 && (
            <CardList>
              {pending.map((request) => (
                <RequestRow key={request.id} request={request} now={now} />
              ))}
            </CardList>
          )}
          {live.map((finding) => (
            <FindingCard key={finding.id} runId={run.id} finding={finding} canAct={canAct} />
          ))}
        </div>
      )}
      {childInTrouble && <ChildRuns {...family} />}
      <Progress run={run} {...details.rounds} isLatest={roundsUpTo === undefined} canAct={canAct} />
      <NodeGraph run={run} />
      {!childInTrouble && <ChildRuns {...family} />}
      <Asked run={run} />
      <Latest run={run} directives={directives} now={now} />
      <Decisions runId={run.id} decisions={record.decisions} more={record.moreDecisions} />
      <Effects effects={record.effects} more={record.moreEffects} />
      {limits && <Spending run={run} report={limits} hasChildren={family.total > 0} canSet={canDirect} />}
      {context && <Context {...context} />}
      <BlindSpots spots={run.blindSpots} />
      {past.length > 0 && (
        <Section title="Earlier findings">
          <CardList>
            {past.map((finding) => (
              <PastFinding key={finding.id} runId={run.id} finding={finding} />
            ))}
          </CardList>
        </Section>
      )}
      <About run={run}>
        {canDirect && muting && <MuteButton runId={run.id} muting={muting} />}
        {canDirect && <CloseButton {...targetOf(run)} />}
        {hasRole(person.role, "owner") && (
          <DeleteRunButton run={{ id: run.id, title: targetOf(run).title, state: run.state }} />
        )}
      </About>
    </>
  );
  return (
    <>
      <PageHeader
        tabTitle={targetOf(run).title}
        back={parent ? { href: `/runs/${parent.id}`, label: targetOf(parent).title } : list}
        title={<Words max={200}>{run.title}</Words>}
        description={
          <>
            <StatusLabel tone={status.tone}>{status.label}</StatusLabel> ·{" "}
            <Words>{[muting?.muted && "muted", when, placeOf(run)].filter(Boolean).join(" · ")}</Words>
          </>
        }
      />
      <Panes main={main} side={<Timeline run={run} page={page} query={query} />} />
      {canDirect && <RunBar run={run} directives={directives} live={details.live} />}
    </>
  );
}
