import { and, eq } from "drizzle-orm";
import { db } from "@/db/database";
import { directives } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import type { Caller } from "@/lib/access/caller";
import { type Watch, waitFor } from "@/lib/live/wait";
import { sha256 } from "@/lib/protocol/audit-chain";
import type { Directive } from "@/lib/protocol/directives";
import { visibleTo } from "@/lib/runs/read";
import { isQueued, selectDirectives } from "./read";

/** By key, since a harness may wait before its run exists. The same key in another project only wakes it in vain. */
const watchId = (runKey: string) => sha256(runKey).slice(0, 16);

const watch: Watch = {
  name: "directives",
  topic: (id) => `directives:${id}`,
  async poll(ids) {
    const rows = await db()
      .selectDistinct({ key: runs.key })
      .from(directives)
      .innerJoin(runs, eq(runs.id, directives.runId))
      .where(isQueued);
    const waited = new Set(ids);
    return rows.map(({ key }) => watchId(key)).filter((id) => waited.has(id));
  },
};

export const directivesTopic = (runKey: string) => watch.topic(watchId(runKey));

/** Gives a run's unconfirmed directives as soon as it has any, or none after `seconds`. */
export function waitForDirectives(
  caller: Caller,
  runKey: string,
  seconds: number,
  signal: AbortSignal,
): Promise<Directive[]> {
  return waitFor({
    watch,
    id: watchId(runKey),
    seconds,
    signal,
    read: () => selectDirectives(and(eq(runs.key, runKey), visibleTo(caller), isQueued)),
    isDone: (queued) => queued.length > 0,
  });
}
