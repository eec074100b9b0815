import { DecisionRow } from "@/components/history/decision-row";
import { HistoryScreen } from "@/components/history/history-screen";
import { asOptions, DECIDED, type Filter, PERIOD } from "@/components/history/labels";
import { requirePerson } from "@/lib/access/require-person";
import { pageAt, projectNames, readAddress } from "@/lib/history/address";
import { listDecisions } from "@/lib/history/decisions";
import { decisionFilters } from "@/lib/protocol/history";
import type { SearchParams } from "@/lib/protocol/present/timeline-query";

export default async function DecisionsPage({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const person = await requirePerson();
  const address = readAddress(decisionFilters, await searchParams);
  const [{ items, next }, projects] = await Promise.all([
    pageAt(address, (query) => listDecisions(person, query)),
    projectNames(),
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
