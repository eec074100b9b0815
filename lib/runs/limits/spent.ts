import { and, ne, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { runs } from "@/db/schema/runs";
import { standstillOf } from "@/lib/diagnosis/activity";
import type { Spent } from "@/lib/diagnosis/limits";
import type { RunState } from "@/lib/diagnosis/state";
import { ADAPTERS } from "@/lib/harnesses/hooks/all";
import { descendantsOf } from "../family";

function sum(...amounts: (number | null | undefined)[]): number | null {
  const known = amounts.filter((amount) => typeof amount === "number");
  return known.length > 0 ? known.reduce((total, amount) => total + amount, 0) : null;
}

/** Whether the run is using up its minutes. A wait for a person does not, or it could never be worth raising them. */
export const clockRuns = (state: RunState) =>
  state.time.until !== null && (standstillOf(state)?.part ?? "blockedMs") === "blockedMs";

/** Whether the cost that is known is only that of the processes before a resume. */
export const costLags = ({ usage, facts }: RunState) =>
  usage.live !== undefined &&
  Object.values(ADAPTERS).some(({ name, costAtExit }) => costAtExit && name === facts.harness);

function minutesOf(state: RunState): number {
  const { workingMs, loopingMs, blockedMs, unknownMs } = state.time.parts;
  const sinceLastEntry = clockRuns(state) ? Math.max(0, Date.now() - (state.time.until ?? 0)) : 0;
  return (workingMs + loopingMs + blockedMs + unknownMs + sinceLastEntry) / 60_000;
}

/** What a run and its descendants have spent. Imported usage is history, and counts toward no limit. */
export async function spentBy(from: Db, runId: string, state: RunState): Promise<Spent> {
  const total = (path: string) => sql<number | null>`sum((${runs.summary} #>> ${sql.raw(`'{${path}}'`)})::float8)`;
  const [family] = await from
    .select({
      iterations: total("iteration"),
      input: total("usage,inputTokens"),
      output: total("usage,outputTokens"),
      costUsd: total("usage,costUsd"),
    })
    .from(runs)
    .where(and(sql`${runs.id} in ${descendantsOf(runId)}`, ne(runs.id, runId), runs.watched));
  const own = state.usage.live ?? state.usage.otlp;
  const costUsd = sum(own?.costUsd, family?.costUsd);
  return {
    iterations: sum(state.iteration, family?.iterations),
    tokens: sum(own?.inputTokens, own?.outputTokens, family?.input, family?.output),
    costUsd: costUsd && Number(costUsd.toFixed(10)),
    minutes: minutesOf(state),
  };
}
