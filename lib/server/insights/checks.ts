import { sql } from "drizzle-orm";
import { projects } from "@/db/schema/access";
import { dismissals, findings, runLog, runs, verdicts } from "@/db/schema/runs";
import { rowsOf } from "@/db/sql";
import type { CheckHealth } from "@/lib/protocol/insights";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { plural } from "@/lib/text/format";
import type { Period } from "./time-spent";

/** One run that is still at work, or a short green streak, says nothing about the check itself. */
const NEVER_PASSED = { results: 5, runs: 2 };
const NEVER_FAILED = { results: 20, runs: 3 };
const MOST_VERDICTS = 20_000;
const MOST_CHECKS = 100;

type Tally = Omit<CheckHealth, "flags" | "passRate"> & {
  lastRun: string;
  emptyRun: string | null;
  flips: number | null;
  flipCommit: string | null;
  flipRun: string | null;
};

/**
 * A commit does not cover uncommitted edits, so two results only count as a flip when the agent took no step between
 * them, or none before either.
 */
const tallies = (ctx: Context, { from, where }: Period) => sql`
  with marked as materialized (
    select run_id, body -> 'verdict' ->> 'id' as id from ${runLog} where type = 'verdict.marked_wrong' and origin = 'server'
      and run_id in (select ${runs.id} from ${runs} where active_at >= ${from.toISOString()}::timestamptz)
  ), recent as materialized (
    select ${projects.name} as project, run_id, at, verdict::jsonb as verdict
    from ${verdicts} join ${runs} on ${runs.id} = run_id join ${projects} on ${projects.id} = project_id
    where at >= ${from.toISOString()}::timestamptz and ${where} and ${projectInScope(ctx, runs.projectId)} order by at desc limit ${MOST_VERDICTS}
  ), results as (
    select project, run_id, at, verdict ->> 'id' as event, verdict ->> 'commit' as commit,
      verdict ->> 'subject' as subject, result.*
    from recent, jsonb_to_recordset(verdict -> 'checks') as result(name text, ok bool, empty bool, "durationMs" float8)
    where verdict ->> 'markedWrong' is null and (run_id, verdict ->> 'id') not in (select run_id, id from marked)
  ), trees as (
    select project, name, commit, max(result.run_id::text) as run
    from (select *, bool_or(ok) over same and bool_or(not ok) over same as mixed from results
          where commit is not null and not empty window same as (partition by project, name, commit)) as result
    left join lateral (
      select step.run_id, step.id from ${runLog} as step, ${runLog} as judged
      where judged.run_id = result.run_id and judged.id = result.event and step.run_id = result.run_id
        and (step.at, step.seq, step.n) < (judged.at, judged.seq, judged.n)
        and step.type in ('tool.started', 'tool.finished', 'iteration.started', 'node.started')
      order by step.at desc, step.seq desc, step.n desc limit 1) as step on true
    where mixed group by project, name, commit, subject, step.run_id, step.id having bool_or(ok) and bool_or(not ok)
  )
  select * from (
    select project, name, count(*)::int as results, count(distinct run_id)::int as runs,
      count(*) filter (where ok and not empty)::int as passed, count(*) filter (where not ok)::int as failed,
      percentile_cont(0.5) within group (order by "durationMs") as "medianMs",
      (array_agg(run_id::text order by at desc))[1] as "lastRun", max(run_id::text) filter (where ok and empty) as "emptyRun"
    from results group by project, name order by count(*) desc, name limit ${MOST_CHECKS}) as tally
  left join (
    select project, name, count(distinct commit)::int as flips, max(commit) as "flipCommit",
      (array_agg(run order by commit desc))[1] as "flipRun"
    from trees group by project, name) as flipped using (project, name)`;

function flagsOf({ results, runs, passed, failed, lastRun, emptyRun, flips, flipCommit, flipRun }: Tally) {
  const flags: CheckHealth["flags"] = [];
  const enough = (least: typeof NEVER_PASSED) => results >= least.results && runs >= least.runs;
  const sample = `${plural(results, "result")} from ${plural(runs, "run")}`;
  if (passed === 0 && enough(NEVER_PASSED)) {
    flags.push({ kind: "never_passed", runId: lastRun, summary: `No pass in ${sample}. The check may be broken.` });
  }
  if (flips && flipRun) {
    const where = `commit \`${flipCommit?.slice(0, 7)}\`${flips > 1 ? ` and ${plural(flips - 1, "other")}` : ""}`;
    flags.push({
      kind: "flips",
      runId: flipRun,
      summary: `Passed and failed on ${where}, with no step reported between.`,
    });
  }
  if (emptyRun) {
    const summary = `Passed ${plural(results - passed - failed, "time")} without checking anything.`;
    flags.push({ kind: "bypassed", runId: emptyRun, summary });
  }
  if (failed === 0 && passed > 0 && enough(NEVER_FAILED)) {
    flags.push({
      kind: "never_failed",
      runId: lastRun,
      summary: `No failure in ${sample}. Make sure that it can fail.`,
    });
  }
  return flags;
}

/** Hooks and CI report no verdict, so they are only listed when an agent went around them. */
async function bypassesOf(ctx: Context, { from, where }: Period): Promise<CheckHealth[]> {
  const rows = await rowsOf<{ project: string; cause: string; runs: number; run: string; command: string }>(
    ctx.db,
    sql`select ${projects.name} as project, cause, count(distinct run_id)::int as runs,
          (array_agg(run_id::text order by active_at desc))[1] as run,
          (array_agg(record ->> 'quote' order by active_at desc))[1] as command
        from ${findings} join ${runs} on ${runs.id} = run_id join ${projects} on ${projects.id} = project_id
        where reason = 'check_bypassed' and active_at >= ${from.toISOString()}::timestamptz and ${where} and ${projectInScope(ctx, runs.projectId)}
          and (record -> 'since' ->> 'at')::float8 >= ${from.getTime()}::float8
          and (run_id, reason, cause) not in (select run_id, reason, cause from ${dismissals})
        group by ${projects.name}, cause`,
  );
  return rows.map(({ project, cause, runs, run, command }) => ({
    ...{ project, name: cause.charAt(0).toUpperCase() + cause.slice(1), runs },
    ...{ results: 0, passed: 0, failed: 0, passRate: null, medianMs: null },
    flags: [{ kind: "bypassed", runId: run, summary: `Skipped in ${plural(runs, "run")}, last with \`${command}\`.` }],
  }));
}

/** Each check across the period's runs, flagged ones first. */
export async function checksOf(ctx: Context, period: Period): Promise<CheckHealth[]> {
  const checks = (await rowsOf<Tally>(ctx.db, tallies(ctx, period))).map((tally): CheckHealth => {
    const { project, name, results, runs, passed, failed, medianMs } = tally;
    return {
      project,
      name,
      results,
      runs,
      passed,
      failed,
      passRate: passed / results,
      medianMs,
      flags: flagsOf(tally),
    };
  });
  return [...checks, ...(await bypassesOf(ctx, period))].sort(
    (a, b) => b.flags.length - a.flags.length || b.results - a.results || a.name.localeCompare(b.name),
  );
}
