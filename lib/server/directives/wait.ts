import { and, eq } from "drizzle-orm";
import { directives } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import type { Directive } from "@/lib/protocol/directives";
import type { Context, ServerContext } from "@/lib/server/context/context";
import type { WaitKind } from "@/lib/server/live/wait";
import { waitFor } from "@/lib/server/live/wait";
import { directivesTopic } from "./queue";
import { isQueued, selectDirectives } from "./read";

const directivesOfRun: WaitKind = {
  name: "directives",
  topic: (topic) => topic,
  async poll(ctx: ServerContext, ids) {
    const rows = await ctx.db
      .selectDistinct({ key: runs.key })
      .from(directives)
      .innerJoin(runs, eq(runs.id, directives.runId))
      .where(isQueued);
    const waited = new Set(ids);
    return rows.map(({ key }) => directivesTopic(key)).filter((id) => waited.has(id));
  },
};

/** Gives a run's unconfirmed directives as soon as it has any, or none after `seconds`. */
export function waitForDirectives(
  ctx: Context,
  runKey: string,
  seconds: number,
  signal: AbortSignal,
): Promise<Directive[]> {
  return waitFor(ctx, {
    kind: directivesOfRun,
    id: directivesTopic(runKey),
    seconds,
    signal,
    read: () => selectDirectives(ctx, and(eq(runs.key, runKey), isQueued)),
    isDone: (queued) => queued.length > 0,
  });
}
