import { and, eq } from "drizzle-orm";
import { runLog } from "@/db/schema/runs";
import type { WrongVerdict } from "@/lib/core/log";
import type { Verdict } from "@/lib/protocol/runs";
import type { Context } from "@/lib/server/context/context";
import { runInScope } from "@/lib/server/context/scope";

export type Mark = WrongVerdict & { at: number };

/** Marks live in the log alone, so a rebuild of the verdicts cannot lose one. */
export async function readMarks(ctx: Context, runId: string): Promise<Mark[]> {
  const rows = await ctx.db
    .select({ body: runLog.body, at: runLog.receivedAt })
    .from(runLog)
    .where(
      and(
        runInScope(ctx, runLog.runId),
        eq(runLog.runId, runId),
        eq(runLog.type, "verdict.marked_wrong"),
        eq(runLog.origin, "server"),
      ),
    );
  return rows.map(({ body, at }) => ({ ...(body as WrongVerdict), at }));
}

/** Gives a function that adds its mark, if it has one, to a verdict. */
export function markerOf(marks: Mark[]): (verdict: Verdict) => Verdict {
  const byId = new Map(
    marks.map(({ verdict, by, note, at }) => [verdict.id, { by, note, at: new Date(at).toISOString() }]),
  );
  return (verdict) => ({ ...verdict, markedWrong: byId.get(verdict.id) ?? verdict.markedWrong });
}
