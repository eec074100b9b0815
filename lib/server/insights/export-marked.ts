import { inArray, sql } from "drizzle-orm";
import { projects } from "@/db/schema/access";
import { runLog, runs } from "@/db/schema/runs";
import { rowsOf } from "@/db/sql";
import type { LogEntry, LogPlace } from "@/lib/core/log";
import type { EventOf } from "@/lib/protocol/events";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { readEntries } from "@/lib/server/runs/entries";
import { withMarks } from "./alarms";

const PAGE = 200;

interface MarkedRun {
  id: string;
  source: string;
  label: "stuck" | "healthy";
  kind: string | null;
  /** The event at which the first alarm that was right says that the trouble began. */
  since: string | null;
  /** When it was marked, by the dates of its log. The person did not judge what came later. */
  until: number | null;
}

function markedRuns(ctx: Context, project: string | undefined): Promise<MarkedRun[]> {
  const where =
    project === undefined ? sql`true` : sql`${runs.projectId} in (select id from ${projects} where name = ${project})`;
  return rowsOf<MarkedRun>(
    ctx.db,
    sql`${withMarks(ctx, where)}
    select ${runs.id}, coalesce(${runs.summary} ->> 'harness', 'unknown') as source, first.reason as kind, first.since,
      case when marked.at is null then 'healthy' else 'stuck' end as label,
      coalesce(marked.at, (select max(at) from ${runLog}
        where run_id = ${runs.id} and type = 'finding.dismissed' and origin = 'server')) as until
    from ${runs} left join marked on marked.run_id = ${runs.id}
    left join (
      select distinct on (alarms.run_id) alarms.run_id, reason, since
      from alarms left join ${runLog} as log on log.run_id = alarms.run_id and log.id = since
      where confirmed order by alarms.run_id, log.at, reason) as first on first.run_id = ${runs.id}
    where ${projectInScope(ctx, runs.projectId)}
      and (marked.at is not null or ${runs.id} in (select run_id from alarms where dismissed))
    order by ${runs.createdAt}, ${runs.id}`,
  );
}

/** One line, in pieces, so that a long run is never held whole. */
async function* lineOf(ctx: Context, { since, until, ...run }: MarkedRun): AsyncGenerator<string> {
  yield `${JSON.stringify(run).slice(0, -1)},"steps":[`;
  const where = sql`${inArray(runLog.type, ["tool.started", "tool.finished"])} and not ${runLog.superseded}
    and ${runLog.at} <= ${until ?? Number.MAX_SAFE_INTEGER}::float8`;
  // Some harnesses give a call's input only when it starts.
  const started = new Map<string, { id: string; facts: object }>();
  let steps = 0;
  let from: number | null = null;
  for (let after: LogPlace | null = null; ; ) {
    const entries: LogEntry[] = await readEntries(ctx, run.id, { after, limit: PAGE, where });
    let text = "";
    for (const { id, body: stored } of entries) {
      const body = stored as EventOf<"tool.started" | "tool.finished">;
      const { tool, input, kind, path, batch } = body;
      const facts = Object.fromEntries(
        Object.entries({ input, kind, path, batch }).filter(([, value]) => value !== undefined),
      );
      const call = body.call ?? tool;
      if (body.type === "tool.started") {
        started.set(call, { id, facts });
        continue;
      }
      const start = started.get(call);
      started.delete(call);
      if (since === id || since === start?.id) from = steps;
      const ok = body.exitCode ? false : (body.ok ?? (body.exitCode === 0 || null));
      const error = ok === null ? null : !ok;
      text += `${steps++ > 0 ? "," : ""}${JSON.stringify({ tool, ...start?.facts, ...facts, output: body.output, error, status: body.status })}`;
    }
    if (text) yield text;
    after = entries[PAGE - 1] ?? null;
    if (!after) break;
  }
  yield `],"stuck_from":${from}}\n`;
}

/** The runs that people marked, in the format that docs/evaluation.md describes. "This was stuck" outranks "Not stuck". */
export async function* exportMarkedRuns(ctx: Context, project: string | undefined): AsyncGenerator<string> {
  for (const run of await markedRuns(ctx, project)) yield* lineOf(ctx, run);
}
