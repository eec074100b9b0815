import { and, eq } from "drizzle-orm";
import { db } from "@/db/database";
import { directives } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import type { Caller } from "@/lib/access/caller";
import { type Watch, waitFor } from "@/lib/live/wait";
import type { Directive } from "@/lib/protocol/directives";
import { directivesTopic } from "@/lib/runs/log/queue-directive";
import { visibleTo } from "@/lib/runs/read";
import { isQueued, selectDirectives } from "./read";

const watch: Watch = {
  name: "directives",
  topic: (topic) => topic,
  async poll(ids) {
    const rows = await db()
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
  caller: Caller,
  runKey: string,
  seconds: number,
  signal: AbortSignal,
): Promise<Directive[]> {
  return waitFor({
    watch,
    id: directivesTopic(runKey),
    seconds,
    signal,
    read: () => selectDirectives(and(eq(runs.key, runKey), visibleTo(caller), isQueued)),
    isDone: (queued) => queued.length > 0,
  });
}
