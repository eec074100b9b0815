import { and, desc, eq, type SQL, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/pg-core";
import { people, projects } from "@/db/schema/access";
import { dismissals, findings, runs } from "@/db/schema/runs";
import { formerRuns } from "@/db/schema/traces";
import { amongIds, isId } from "@/db/sql";
import { describeFinding, type RunSummary, summarize } from "@/lib/core/fold/summary";
import { checkingSinceAt } from "@/lib/core/progress/trees";
import { causeKey } from "@/lib/core/state/findings";
import { reviewAt } from "@/lib/core/state/review";
import { newRunState } from "@/lib/core/state/run-state";
import { totalTime } from "@/lib/core/state/time";
import type { Finding, Run } from "@/lib/protocol/runs";
import type { Caller } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { projectInScope, runInScope } from "@/lib/server/context/scope";
import { missedExpiries } from "./missed-expiries";

const parents = alias(runs, "parent");

export const runUrl = (caller: Caller, id: string) => `${caller.baseUrl}/runs/${id}`;

async function findingsOf(ctx: Context, summaries: Map<string, RunSummary>, openOnly: boolean) {
  const { runId, reason, cause } = dismissals;
  const rows = await ctx.db
    .select({ id: findings.id, runId: findings.runId, record: findings.record, dismissed: runId })
    .from(findings)
    .leftJoin(dismissals, and(eq(runId, findings.runId), eq(reason, findings.reason), eq(cause, findings.cause)))
    .where(
      and(
        runInScope(ctx, findings.runId),
        amongIds(findings.runId, [...summaries.keys()]),
        openOnly ? eq(findings.open, true) : undefined,
      ),
    )
    .orderBy(findings.position, findings.reason, findings.cause);
  const byRun = new Map<string, Finding[]>([...summaries.keys()].map((id) => [id, []]));
  for (const row of rows) {
    const summary = summaries.get(row.runId);
    if (!summary) continue;
    const at = summary.accruing ? ctx.clock.now() : Date.parse(summary.finishedAt ?? summary.lastEventAt ?? "") || 0;
    const finding = describeFinding(row.record, { at, costUsd: summary.cost.usd });
    const dismissed = row.dismissed !== null || (summary.dismissedKeys?.includes(causeKey(row.record)) ?? false);
    byRun.get(row.runId)?.push({ id: row.id, ...finding, dismissed });
  }
  return byRun;
}

/** A run that stands still goes on spending time, with no event to say so. So do its active nodes. */
function timeUpTo(until: number, { time, graph, accruing }: RunSummary): Pick<Run, "time" | "graph"> {
  if (!accruing) return { time, graph };
  const { totalMs: _, ...parts } = time;
  const more = Math.max(0, until - accruing.from);
  parts[accruing.part] += more;
  const nodes = graph?.nodes.map((node) => (node.active ? { ...node, ms: node.ms + more } : node)) ?? [];
  return { time: totalTime(parts), graph: graph && { ...graph, nodes } };
}

export interface RunQuery {
  where?: SQL;
  limit: number;
  /** Leaves out findings that have cleared. */
  openFindingsOnly?: boolean;
}

/** The runs that match, most recently active first, each with the date that it is sorted by. */
export async function selectRuns(ctx: Context, query: RunQuery): Promise<{ run: Run; activeAt: Date }[]> {
  const { id, key, summary, activeAt, parentId } = runs;
  const rows = await ctx.db
    .select({
      id,
      key,
      summary,
      activeAt,
      parentId,
      parent: parents.key,
      project: projects.name,
      owner: { id: people.id, name: people.name },
    })
    .from(runs)
    .innerJoin(projects, eq(projects.id, runs.projectId))
    .leftJoin(parents, eq(parents.id, runs.parentId))
    .leftJoin(people, eq(people.id, runs.ownerId))
    .where(and(projectInScope(ctx, runs.projectId), query.where))
    .orderBy(desc(activeAt), desc(id))
    .limit(query.limit);
  if (rows.length === 0) return [];
  // A run that so far was only named as a parent has no summary, and one that awaits its rebuild lacks newer fields.
  const blank = summarize(newRunState());
  const completed = (stored: RunSummary | null): RunSummary => {
    const usage = { ...blank.usage, ...stored?.usage };
    return { ...blank, cost: { ...blank.cost, usd: usage.costUsd }, ...stored, usage };
  };
  const known = rows.map((row) => ({ ...row, summary: completed(row.summary) }));
  const found = await findingsOf(
    ctx,
    new Map(known.map((row) => [row.id, row.summary])),
    query.openFindingsOnly ?? false,
  );
  const expiries = await missedExpiries(
    ctx,
    known.flatMap(({ summary }) => summary.accruing?.request ?? []),
  );
  const now = ctx.clock.now();
  return known.map(({ summary, activeAt, ...row }) => {
    const { alarms: _alarms, dismissedKeys: _keys, accruing, highestIteration: _highest, ...facts } = summary;
    // Several spreads into one object take three times as long.
    const run = Object.assign(row, facts, timeUpTo(expiries.get(accruing?.request) ?? now, summary), {
      title: facts.title ?? row.key,
      url: runUrl(ctx.caller, row.id),
      progress: { ...facts.progress, status: facts.progress.status ?? "unknown" },
      review: reviewAt(facts.review, now),
      checkingSince: checkingSinceAt(facts.checkingSince, now),
      findings: found.get(row.id) ?? [],
    });
    return { activeAt, run };
  });
}

/** The run with this id, or the one that it was merged into. */
const knownAs = (id: string) =>
  sql`${runs.id} = coalesce((select run_id from ${formerRuns} as former where former.id = ${id}::uuid), ${id}::uuid)`;

export async function getRun(ctx: Context, id: string): Promise<Run | null> {
  if (!isId(id)) return null;
  const [row] = await selectRuns(ctx, { where: knownAs(id), limit: 1 });
  return row?.run ?? null;
}

/** The id that a run has now, or null if the caller can see no such run. */
export async function currentRunId(ctx: Context, id: string): Promise<string | null> {
  if (!isId(id)) return null;
  const [run] = await ctx.db
    .select({ id: runs.id })
    .from(runs)
    .where(and(knownAs(id), projectInScope(ctx, runs.projectId)));
  return run?.id ?? null;
}
