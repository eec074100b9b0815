import { History } from "lucide-react";
import { notFound } from "next/navigation";
import { RunRow } from "@/components/run/run-row";
import { ButtonLink } from "@/components/ui/button";
import { CardList } from "@/components/ui/card";
import { Chips } from "@/components/ui/chips";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { requirePerson } from "@/lib/access/require-person";
import { isRefusal } from "@/lib/http/problem";
import { param, type SearchParams } from "@/lib/protocol/present/timeline-query";
import type { RunStateName } from "@/lib/protocol/runs";
import { listRuns } from "@/lib/runs/list";

const PAGE = 30;
const FILTERS: { label: string; state?: RunStateName }[] = [
  { label: "All" },
  { label: "Working", state: "working" },
  { label: "Stuck", state: "stuck" },
  { label: "Finished", state: "finished" },
];

function linkTo(query: { state?: string; cursor?: string }): string {
  const given = Object.entries(query).filter(([, value]) => value);
  return given.length > 0 ? `/history?${new URLSearchParams(given)}` : "/history";
}

export default async function HistoryPage({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const person = await requirePerson();
  const given = await searchParams;
  const state = FILTERS.find((filter) => filter.state === given.state)?.state;
  const cursor = param(given.cursor);
  const { items, next } = await listRuns(person, { state, cursor, limit: PAGE }).catch((error: unknown) => {
    if (isRefusal(error)) notFound();
    throw error;
  });
  const choices = FILTERS.map((one) => ({
    label: one.label,
    href: linkTo({ state: one.state }),
    current: one.state === state,
  }));
  return (
    <div className="max-w-3xl">
      <PageHeader
        title="History"
        description="Every run, the most recently active first."
        action={<ButtonLink href="/history/audit">Audit log</ButtonLink>}
      />
      <div className="-mt-2 space-y-2">
        <Chips label="State" choices={choices} />
        {items.length === 0 ? (
          <EmptyState icon={History} title={state ? `No run is ${state}` : "No runs yet"} />
        ) : (
          <CardList>
            {items.map((run) => (
              <RunRow key={run.id} run={run} now={Date.now()} />
            ))}
          </CardList>
        )}
        <div className="flex gap-2 *:flex-1">
          {cursor && <ButtonLink href={linkTo({ state })}>Latest</ButtonLink>}
          {next && <ButtonLink href={linkTo({ state, cursor: next })}>Older</ButtonLink>}
        </div>
      </div>
    </div>
  );
}
