import { and, ne, sql } from "drizzle-orm";
import { runs } from "@/db/schema/runs";
import type { Spent } from "@/lib/core/limits";
import type { LogEntry } from "@/lib/core/log";
import { toolPatienceMs } from "@/lib/core/state/activity";
import { advanceMeter, type Meter, startMeter } from "@/lib/core/state/meter";
import type { RunStanding } from "@/lib/core/state/run-state";
import { costOf, MAX_MODELS } from "@/lib/core/state/usage";
import type { Cost } from "@/lib/protocol/runs";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { ownCostUsd, paidByParent } from "@/lib/server/spend/rows";
import { descendantsOf } from "../runs/family";
import type { LockedRun } from "../runs/log/lock";
import { DOWNTIME_MS, downtimesOf } from "../runs/log/uptime";

function sum(...amounts: (number | null | undefined)[]): number | null {
  const known = amounts.filter((amount) => typeof amount === "number");
  return known.length > 0 ? known.reduce((total, amount) => total + amount, 0) : null;
}

const isToolCall = (entry: LogEntry) =>
  entry.origin === "event" &&
  (entry.body.type === "tool.started" || entry.body.type === "tool.finished") &&
  (entry.body.source ?? "live") === "live";

/** How far apart the dates are of the events that have just arrived. */
function spanOf(added: LogEntry[]): number {
  const dates = added.flatMap((entry) => (entry.origin === "event" && entry.body.source !== "import" ? entry.at : []));
  return dates.length > 0 ? Math.max(...dates) - Math.min(...dates) : 0;
}

/**
 * What a run and its descendants have spent, and its meter as of now. Imported usage is history, and counts toward no
 * limit. `added` is what has been folded since the stored meter was read. `atRest`: each of them is idle or long silent.
 */
export async function spentBy(
  ctx: Context,
  run: Pick<LockedRun, "id" | "limitState">,
  state: RunStanding,
  added: LogEntry[] = [],
): Promise<{ spent: Spent; cost: Cost; meter: Meter; atRest: boolean }> {
  const field = (path: string) => sql`(${runs.summary} #>> ${sql.raw(`'{${path}}'`)})::float8`;
  const total = (path: string) => sql<number | null>`sum(${field(path)})`;
  const costIs = (flag: string) =>
    sql`${runs.summary} #>> ${sql.raw(`'{cost,${flag}}'`)} = 'true' and not ${paidByParent}`;
  const [family] = await ctx.db
    .select({
      iterations: sql<number | null>`sum(coalesce(${field("highestIteration")}, ${field("iteration")}))`,
      workingMs: total("time,workingMs"),
      loopingMs: total("time,loopingMs"),
      input: total("usage,inputTokens"),
      output: total("usage,outputTokens"),
      costUsd: sql<number | null>`sum(${ownCostUsd})`,
      estimated: sql<boolean | null>`bool_or(${costIs("estimated")})`,
      unpriced: sql<
        string[][] | null
      >`json_agg(${runs.summary} #> '{cost,unpricedModels}') filter (where ${costIs("partial")})`,
      lastEventAt: sql<string | null>`max(${runs.summary} ->> 'lastEventAt')
        filter (where ${runs.state} in ('working', 'stuck'))`,
      heardAt: sql<number | null>`(extract(epoch from max(${runs.heardAt})
        filter (where ${runs.state} in ('working', 'stuck'))) * 1000)::float8`,
    })
    .from(runs)
    .where(
      and(
        projectInScope(ctx, runs.projectId),
        sql`${runs.id} in ${descendantsOf(run.id)}`,
        ne(runs.id, run.id),
        runs.watched,
      ),
    );
  const own = (state.usage.live ?? state.usage.otlp)?.reported;
  const ownCost = costOf({ ...state.usage, import: undefined });
  const usd = sum(ownCost.usd, family?.costUsd);
  const unpricedModels = new Set([...ownCost.unpricedModels, ...(family?.unpriced?.flat() ?? [])]);
  const cost = {
    usd: usd && Number(usd.toFixed(10)),
    estimated: ownCost.estimated || Boolean(family?.estimated),
    partial: ownCost.partial || Boolean(family?.unpriced),
    unpricedModels: [...unpricedModels].sort().slice(0, MAX_MODELS),
  };
  const now = ctx.clock.now();
  const before = run.limitState?.meter ?? startMeter(state, now);
  const meter = advanceMeter(before, state, {
    now,
    // No downtime fits in a shorter time, and a process that has just started knows nothing of the others.
    downtimes: now - (before.wait?.countedTo ?? before.at) > DOWNTIME_MS ? downtimesOf(ctx) : [],
    descendantAt: family?.heardAt ?? null,
    descendantsWorkedMs: sum(family?.workingMs, family?.loopingMs) ?? 0,
    batchMs: spanOf(added),
    calledTool: added.some(isToolCall),
    answered: added.some(({ origin, body }) => origin === "server" && body.type === "request.closed"),
  });
  const spent = {
    iterations: sum(state.highestIteration ?? state.iteration, family?.iterations),
    tokens: sum(own?.inputTokens, own?.outputTokens, family?.input, family?.output),
    costUsd: cost.usd,
    minutes: meter.usedMs / 60_000,
  };
  const ownEventAt = state.idle ? 0 : (state.lastEvent?.at ?? 0);
  const workedAt = Math.max(ownEventAt, family?.lastEventAt ? Date.parse(family.lastEventAt) : 0);
  return { spent, cost, meter, atRest: now - workedAt > toolPatienceMs(state) };
}
