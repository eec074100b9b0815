import { HistoryScreen } from "@/components/history/history-screen";
import { asOptions, FINDINGS, type Filter, OUTCOMES, PERIOD, STATES } from "@/components/history/labels";
import { RunRow } from "@/components/run/run-row";
import { requirePerson } from "@/lib/access/require-person";
import { pageAt, projectNames, readAddress } from "@/lib/history/address";
import { runFilters } from "@/lib/protocol/history";
import type { SearchParams } from "@/lib/protocol/present/timeline-query";
import { listRuns, valuesOf } from "@/lib/runs/list";

export default async function HistoryPage({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const person = await requirePerson();
  const address = readAddress(runFilters, await searchParams);
  const [{ items, next }, projects, harnesses, models] = await Promise.all([
    pageAt(address, (query) => listRuns(person, query)),
    projectNames(),
    valuesOf("harness"),
    valuesOf("model"),
  ]);
  const filters: Filter[] = [
    { name: "project", label: "Project", options: asOptions(projects) },
    { name: "state", label: "State", options: Object.entries(STATES) },
    { name: "outcome", label: "Outcome", options: Object.entries(OUTCOMES) },
    { name: "verified", label: "Verified", options: Object.entries({ true: "Yes", false: "No" }) },
    { name: "harness", label: "Harness", options: asOptions(harnesses) },
    { name: "model", label: "Model", options: asOptions(models) },
    { name: "finding", label: "Finding", options: Object.entries(FINDINGS) },
    { name: "branch", label: "Branch" },
    ...PERIOD,
  ];
  const rows = items.map((run) => <RunRow key={run.id} run={run} now={Date.now()} />);
  return <HistoryScreen list="runs" {...{ address, filters, rows, next }} />;
}
