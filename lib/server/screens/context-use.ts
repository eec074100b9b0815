import { and, desc, eq, inArray, not, sql } from "drizzle-orm";
import { runLog } from "@/db/schema/runs";
import { bestSource } from "@/lib/core/state/usage";
import type { ContextUse } from "@/lib/present/run-parts";
import type { EventOf } from "@/lib/protocol/events";
import type { Run } from "@/lib/protocol/runs";
import type { Context } from "@/lib/server/context/context";
import { runInScope } from "@/lib/server/context/scope";
import { readEntries } from "@/lib/server/runs/entries";

const CALLS = 120;

const positive = (value: unknown) => (typeof value === "number" && value > 0 ? value : null);

async function inputsOf(ctx: Context, run: Run): Promise<number[]> {
  if (run.usage.inputTokens === null) return [];
  const where = and(eq(runLog.type, "usage"), not(runLog.superseded));
  const entries = await readEntries(ctx, run.id, { after: null, newestFirst: true, limit: CALLS, where });
  const calls = entries.toReversed().map(({ body }) => body as EventOf<"usage">);
  const best = bestSource(Object.fromEntries(calls.map(({ source = "live" }) => [source, true])));
  return calls.flatMap(({ source = "live", inputTokens }) => (source === best && inputTokens ? [inputTokens] : []));
}

/** How the conversation has grown, or null if too little was reported to say. */
export async function readContext(ctx: Context, run: Run): Promise<ContextUse | null> {
  const [inputs, reports] = await Promise.all([
    inputsOf(ctx, run),
    ctx.db
      .select({ type: runLog.type, at: runLog.at, body: sql<{ tokens?: unknown; window?: unknown }>`${runLog.body}` })
      .from(runLog)
      .where(
        and(
          runInScope(ctx, runLog.runId),
          eq(runLog.runId, run.id),
          inArray(runLog.type, ["context.grew", "context.compacted"]),
        ),
      )
      .orderBy(desc(runLog.at))
      .limit(2000),
  ]);
  const compacted = reports.filter(({ type }) => type === "context.compacted");
  const grown = reports.filter(({ type }) => type === "context.grew").slice(0, CALLS);
  const series = inputs.length > 0 ? inputs : grown.flatMap(({ body }) => positive(body.tokens) ?? []).toReversed();
  if (reports.length === 0 && series.length < 3) return null;
  const window = positive(grown[0]?.body.window);
  return { series, window, compactions: compacted.length, compactedAt: compacted[0]?.at ?? null };
}
