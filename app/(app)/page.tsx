import { Coffee } from "lucide-react";
import { cookies } from "next/headers";
import type { ReactNode } from "react";
import { AwaySwitch } from "@/components/now/away";
import { ProjectPicker } from "@/components/now/project-picker";
import { RememberVisit } from "@/components/now/remember-visit";
import { RequestCard } from "@/components/now/request-card";
import { SilentHostCard, TroubleCard } from "@/components/now/trouble-card";
import { Welcome } from "@/components/now/welcome";
import { RequestRow } from "@/components/request/request-row";
import { RunRow } from "@/components/run/run-row";
import { LapseCard } from "@/components/schedules/lapse-card";
import { KeepForOffline } from "@/components/shell/installed";
import { ButtonLink } from "@/components/ui/button";
import { CardList } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { Panes } from "@/components/ui/panes";
import { Section } from "@/components/ui/section";
import { WriteButton } from "@/components/ui/write-button";
import { requirePerson } from "@/lib/access/require-person";
import { hasRole } from "@/lib/protocol/access";
import { param, type SearchParams } from "@/lib/protocol/present/timeline-query";
import { headline, type Trouble } from "@/lib/protocol/present/triage";
import { readNow } from "@/lib/screens/now";

const VISIT_COOKIE = "loopwatch.visited";

const cardsUnder = (title: string, cards: ReactNode[]) => cards.length > 0 && <Section title={title}>{cards}</Section>;

const rowsUnder = (title: string, rows: ReactNode[], aside?: ReactNode) =>
  rows.length > 0 && (
    <Section title={title} aside={aside}>
      <CardList>{rows}</CardList>
    </Section>
  );

export default async function NowPage({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const person = await requirePerson();
  const lastVisit = Math.max(0, Number((await cookies()).get(VISIT_COOKIE)?.value)) || undefined;
  const screen = await readNow(person, { project: param((await searchParams).project), lastVisit });
  const { now, sorted, cards, finished, projects, pendingCount, hosts, lapses } = screen;
  const canAct = hasRole(person.role, "reviewer");
  const away = hosts.length > 0 && <AwaySwitch hosts={hosts} canAct={canAct} />;
  if (screen.isEmpty) {
    return (
      <>
        <PageHeader title="No agent has reported yet" description="Runs appear here as soon as one does." />
        {away}
        <Welcome viewerRole={person.role} project={projects.find((name) => name === "default") ?? projects[0]} />
      </>
    );
  }

  const troubleCard = (trouble: Trouble) => (
    <TroubleCard
      key={trouble.run.id}
      trouble={trouble}
      directive={screen.directives.get(trouble.run.id)}
      live={!screen.unreachable.has(trouble.run.id)}
      canAct={canAct}
      now={now}
    />
  );
  const stuck = [
    ...sorted.silentHosts.map((silent) => <SilentHostCard key={silent.host} {...silent} now={now} />),
    ...sorted.stuck.map(troubleCard),
  ];
  const unseen = pendingCount - cards.filter(({ request }) => request.status === "pending").length;
  const calm = cards.length + stuck.length + sorted.stopped.length + screen.undelivered.length + lapses.length === 0;
  const fresh = finished.filter(({ finishedAt }) => lastVisit && Date.parse(finishedAt ?? "") > lastVisit).length;

  const main = (
    <>
      {away}
      {calm && (
        <EmptyState icon={Coffee} title="No request is waiting and no run is stuck">
          {sorted.working.length === 0 && "No agent is working just now."}
        </EmptyState>
      )}
      {cardsUnder(
        "Needs you",
        cards.map((card) => <RequestCard key={card.request.id} {...card} canDecide={canAct} now={now} />),
      )}
      {unseen > 0 && <p className="mt-3 text-muted text-sm">{unseen} more will appear as you decide these.</p>}
      {rowsUnder(
        "Decided, but the agent does not have it",
        screen.undelivered.map((request) => <RequestRow key={request.id} request={request} now={now} />),
      )}
      {cardsUnder("Stuck", stuck)}
      {cardsUnder("Stopped, waiting for a word", sorted.stopped.map(troubleCard))}
      {cardsUnder(
        "Schedules",
        lapses.map((lapse) => <LapseCard key={lapse.id} lapse={lapse} mayDismiss={canAct} />),
      )}
    </>
  );
  const side = (
    <>
      {rowsUnder(
        "Working",
        sorted.working.map(({ run, children }) => <RunRow key={run.id} run={run} family={children} now={now} />),
      )}
      {rowsUnder(
        "Idle",
        sorted.idle.map((run) => <RunRow key={run.id} run={run} now={now} />),
      )}
      {rowsUnder(
        "Finished",
        finished.map((run) => <RunRow key={run.id} run={run} now={now} />),
        fresh > 0 && `${fresh} since your last visit`,
      )}
      {screen.capped && (
        <ButtonLink href="/history" className="mt-4 w-full">
          More runs than fit here: see History
        </ButtonLink>
      )}
      {screen.hasDemo && canAct && (
        <div className="mt-4 flex items-center justify-between gap-3 px-0.5 text-muted text-sm">
          The project “demo” is scripted.
          <WriteButton label="Remove demo" method="DELETE" path="/api/v1/demo" />
        </div>
      )}
    </>
  );
  return (
    <>
      <PageHeader
        title={headline(pendingCount, sorted, lapses.length)}
        above={<ProjectPicker projects={projects} current={screen.project} />}
      />
      <Panes main={main} side={side} />
      <RememberVisit cookie={VISIT_COOKIE} now={now} />
      <KeepForOffline renderedAt={now} />
    </>
  );
}
