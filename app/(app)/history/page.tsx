import { HistoryScreen } from "@/components/history/history-screen";
import { asOptions, type Filter, OUTCOMES, PERIOD, STATES } from "@/components/history/labels";
import { RunRow } from "@/components/run/run-row";
import { detectorOf } from "@/lib/core/detectors/all";
import type { SearchParams } from "@/lib/present/timeline-query";
import { runFilters } from "@/lib/protocol/history";
import { REASONS } from "@/lib/protocol/runs";
import { pageAt, projectNames, readAddress } from "@/lib/server/history/url-filters";
import { requirePerson } from "@/lib/server/http/page-context";
import { runOwners } from "@/lib/server/owners/choices";
import { listRuns, valuesOf } from "@/lib/server/runs/list";
import { readUndelivered } from "@/lib/server/screens/undelivered";

export default async function HistoryPage({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const ctx = await requirePerson();
  const address = readAddress(runFilters, await searchParams);
  const [{ items, next }, projects, harnesses, models, repos, hosts, owners] = await Promise.all([
    pageAt(address, (query) => listRuns(ctx, query)),
    projectNames(ctx),
    valuesOf(ctx, "harness"),
    valuesOf(ctx, "model"),
    valuesOf(ctx, "repo"),
    valuesOf(ctx, "host"),
    runOwners(ctx),
  ]);
  const people = owners.map(({ id, name }): [string, string] => [id, name]);
  const sources: Required<Omit<Filter, "day">>[] = [
    { name: "owner", label: "Person", options: [...people, ["none", "Nobody"]] },
    { name: "repo", label: "Repository", options: asOptions(repos) },
    { name: "host", label: "Machine", options: asOptions(hosts) },
  ];
  const filters: Filter[] = [
    { name: "project", label: "Project", options: asOptions(projects) },
    ...sources.filter(({ name, options }) => options.length > 1 || name in address.given),
    { name: "state", label: "State", options: Object.entries(STATES) },
    { name: "outcome", label: "Outcome", options: Object.entries(OUTCOMES) },
    { name: "verified", label: "Verified", options: Object.entries({ true: "Yes", false: "No" }) },
    { name: "harness", label: "Harness", options: asOptions(harnesses) },
    { name: "model", label: "Model", options: asOptions(models) },
    { name: "finding", label: "Finding", options: REASONS.map((reason) => [reason, detectorOf(reason).label]) },
    { name: "branch", label: "Branch" },
    ...PERIOD,
  ];
  const { heldUp } = await readUndelivered(ctx, items);
  const rows = items.map((run) => (
    <RunRow
      key={run.id}
      run={run}
      now={ctx.clock.now()}
      readerId={ctx.caller.id}
      isHeldUp={heldUp.has(run.id)}
      withDate
    />
  ));
  return <HistoryScreen list="runs" {...{ address, filters, rows, next }} />;
}
