import { and, desc, eq, type SQL, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/pg-core";
import { type Db, db } from "@/db/database";
import { projects } from "@/db/schema/access";
import { dismissals, findings, runs } from "@/db/schema/runs";
import { formerRuns } from "@/db/schema/traces";
import { amongIds, isId } from "@/db/sql";
import type { Caller } from "@/lib/access/caller";
import { newRunState } from "@/lib/diagnosis/state";
import { describeFinding, type RunSummary, summarize } from "@/lib/diagnosis/summary";
import { totalTime } from "@/lib/diagnosis/time";
import type { Finding, Run } from "@/lib/protocol/runs";

const parents = alias(runs, "parent");

export const runUrl = (caller: Caller, id: string) => `${caller.baseUrl}/runs/${id}`;

/** An agent sees only its own project's runs. */
export const visibleTo = (caller: Caller) =>
  caller.kind === "agent" ? eq(runs.projectId, caller.projectId) : undefined;

async function findingsOf(from: Db, summaries: Map<string, RunSummary>, openOnly: boolean) {
  const { runId, reason, cause } = dismissals;
  const rows = await from
    .select({ id: findings.id, runId: findings.runId, record: findings.record, dismissed: runId })
    .from(findings)
    .leftJoin(dismissals, and(eq(runId, findings.runId), eq(reason, findings.reason), eq(cause, findings.cause)))
    .where(and(amongIds(findings.runId, [...summaries.keys()]), openOnly ? eq(findings.open, true) : undefined))
    .orderBy(findings.position, findings.reason, findings.cause);
  const byRun = new Map<string, Finding[]>([...summaries.keys()].map((id) => [id, []]));
  for (const row of rows) {
    const summary = summaries.get(row.runId);
    if (!summary) continue;
    const at = summary.accruing ? Date.now() : Date.parse(summary.finishedAt ?? summary.lastEventAt ?? "") || 0;
    const finding = describeFinding(row.record, { at, costUsd: summary.usage.costUsd });
    byRun.get(row.runId)?.push({ id: row.id, ...finding, dismissed: row.dismissed !== null });
  }
  return byRun;
}

/** A run that stands still goes on spending time, with no event to say so. */
function timeUpToNow({ time, accruing }: RunSummary): Run["time"] {
  if (!accruing) return time;
  const { totalMs: _, ...parts } = time;
  parts[accruing.part] += Math.max(0, Date.now() - accruing.from);
  return totalTime(parts);
}

export interface RunQuery {
  where?: SQL;
  limit: number;
  /** Leaves out findings that have cleared. */
  openFindingsOnly?: boolean;
  from?: Db;
}

/** The runs that match, most recently active first, each with the date that it is sorted by. */
export async function selectRuns(caller: Caller, query: RunQuery): Promise<{ run: Run; activeAt: Date }[]> {
  const from = query.from ?? db();
  const { id, key, summary, activeAt, parentId } = runs;
  const rows = await from
    .select({ id, key, summary, activeAt, parentId, parent: parents.key, project: projects.name })
    .from(runs)
    .innerJoin(projects, eq(projects.id, runs.projectId))
    .leftJoin(parents, eq(parents.id, runs.parentId))
    .where(and(visibleTo(caller), query.where))
    .orderBy(desc(activeAt), desc(id))
    .limit(query.limit);
  if (rows.length === 0) return [];
  // A run that so far was only named as a parent has no summary.
  const known = rows.map((row) => ({ ...row, summary: row.summary ?? summarize(newRunState()) }));
  const found = await findingsOf(
    from,
    new Map(known.map((row) => [row.id, row.summary])),
    query.openFindingsOnly ?? false,
  );
  return known.map(({ summary, activeAt, ...row }) => {
    const { alarms: _alarms, accruing: _accruing, ...facts } = summary;
    const title = summary.title ?? row.key;
    const url = runUrl(caller, row.id);
    return {
      activeAt,
      run: { ...row, ...facts, title, url, time: timeUpToNow(summary), findings: found.get(row.id) ?? [] },
    };
  });
}

/** The run with this id, or the one that it was merged into. */
const knownAs = (id: string) =>
  sql`${runs.id} = coalesce((select run_id from ${formerRuns} as former where former.id = ${id}::uuid), ${id}::uuid)`;

export async function getRun(caller: Caller, id: string, from?: Db): Promise<Run | null> {
  if (!isId(id)) return null;
  const [row] = await selectRuns(caller, { where: knownAs(id), limit: 1, from });
  return row?.run ?? null;
}

/** The id that a run has now, or null if the caller can see no such run. */
export async function currentRunId(caller: Caller, id: string): Promise<string | null> {
  if (!isId(id)) return null;
  const [run] = await db()
    .select({ id: runs.id })
    .from(runs)
    .where(and(knownAs(id), visibleTo(caller)));
  return run?.id ?? null;
}
