import { and, eq, inArray } from "drizzle-orm";
import { directives } from "@/db/schema/requests";
import type { Tx } from "@/lib/server/context/context";
import { runInScope } from "@/lib/server/context/scope";
import { queueServerEntries } from "@/lib/server/runs/log/queue";

/** Records what a harness did with a directive of the caller's. `at` is by the sender's clock. */
export async function closeDirective(
  tx: Tx,
  receipt: { of: string; applied: boolean; unsupported: boolean; note: string | null; at: number; receivedAt: number },
): Promise<void> {
  const { of, applied, unsupported, note, at, receivedAt } = receipt;
  const status = applied ? "delivered" : unsupported ? "unsupported" : "declined";
  // A receipt can arrive just after the finish that it caused, which has cancelled its directive by then.
  const unconfirmed = inArray(directives.status, ["queued", "cancelled"]);
  const [directive] = await tx.db
    .update(directives)
    .set({ status, closedAt: new Date(receivedAt), note })
    .where(and(eq(directives.id, of), unconfirmed, runInScope(tx, directives.runId)))
    .returning();
  if (!directive || !applied) return;
  const { runId, kind } = directive;
  await queueServerEntries(tx, [{ runId, at, note: { type: "directive.applied", directive: of, kind } }]);
}
