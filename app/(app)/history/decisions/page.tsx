import { DecisionRow } from "@/components/history/decision-row";
import { HistoryScreen } from "@/components/history/history-screen";
import { asOptions, DECIDED, type Filter, PERIOD } from "@/components/history/labels";
import type { SearchParams } from "@/lib/present/timeline-query";
import { decisionFilters } from "@/lib/protocol/history";
import { listDecisions } from "@/lib/server/history/decisions";
import { pageAt, projectNames, readAddress } from "@/lib/server/history/url-filters";
import { requirePerson } from "@/lib/server/http/page-context";

export default async function DecisionsPage({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const ctx = await requirePerson();
  const address = readAddress(decisionFilters, await searchParams);
  const [{ items, next }, projects] = await Promise.all([
    pageAt(address, (query) => listDecisions(ctx, query)),
    projectNames(ctx),
  ]);
  const filters: Filter[] = [
    { name: "project", label: "Project", options: asOptions(projects) },
    { name: "outcome", label: "Outcome", options: Object.entries(DECIDED) },
    ...PERIOD,
    { name: "by", label: "Person or rule" },
  ];
  const rows = items.map((request) => <DecisionRow key={request.id} request={request} />);
  return <HistoryScreen list="decisions" {...{ address, filters, rows, next }} />;
}
