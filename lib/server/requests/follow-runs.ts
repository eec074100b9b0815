// What becomes of a run's requests when it finishes, or joins another run.

import { and, eq, type SQL, sql } from "drizzle-orm";
import { requests } from "@/db/schema/requests";
import type { Tx } from "@/lib/server/context/context";
import { runInScope } from "@/lib/server/context/scope";
import { leftByFinish } from "@/lib/server/runs/log/left-by-finish";
import type { FoldListener } from "@/lib/server/runs/log/write";
import { closeRequests } from "./close";

export const withdrawRequestsOfFinished: FoldListener = async (tx, folded) => {
  const left = leftByFinish(folded, requests);
  if (!left) return;
  const closing = { status: "withdrawn", closedReason: "The run finished." } as const;
  await closeRequests(tx, and(left, eq(requests.blocking, true)), closing);
};

/** `merged` is a relation `move(source, target)` of runs that have joined others. A key that the target has is dropped. */
export async function moveRequests(tx: Tx, merged: SQL): Promise<void> {
  await tx.db.execute(sql`
    update ${requests} as request set run_id = move.target,
      key = case when exists (select from ${requests} where run_id = move.target and key = request.key)
                 then null else request.key end
    from ${merged} where request.run_id = move.source and ${runInScope(tx, sql`move.target`)}`);
}
