import { and, eq, lte, or } from "drizzle-orm";
import { directives, requests } from "@/db/schema/requests";
import { amongIds } from "@/db/sql";
import type { Tx } from "@/db/transact";
import type { Advance } from "./append";
import { closeRequests } from "./close-requests";
import type { Published } from "./store";

/** When the last finish that came in this transaction took place. */
function finishedAt({ added }: Advance): Date | null {
  const finishes = added.filter(({ origin, body }) => origin === "event" && body.type === "run.finished");
  return finishes.length > 0
    ? new Date(Math.max(...finishes.map(({ at, receivedAt }) => Math.min(at, receivedAt))))
    : null;
}

/**
 * Nobody is left to receive an answer or a directive. That holds too for what came before a finish when a later event
 * has reopened the run, so that batching changes nothing. Gives the runs whose requests it withdrew.
 */
export async function tidyFinished(tx: Tx, all: Published[], advances: Advance[]): Promise<string[]> {
  const ids = all.filter(({ summary }) => summary?.outcome).map(({ run }) => run.id);
  const reopened = advances.flatMap((advance) => {
    const at = finishedAt(advance);
    return at && !ids.includes(advance.run.id) ? [{ id: advance.run.id, at }] : [];
  });
  if (ids.length + reopened.length === 0) return [];
  const leftBehind = ({ runId, createdAt }: typeof directives | typeof requests) =>
    or(amongIds(runId, ids), ...reopened.map(({ id, at }) => and(eq(runId, id), lte(createdAt, at))));
  await tx
    .update(directives)
    .set({ status: "cancelled", closedAt: new Date() })
    .where(and(leftBehind(directives), eq(directives.status, "queued")));
  const which = and(leftBehind(requests), eq(requests.blocking, true));
  const closed = await closeRequests(tx, which, { status: "withdrawn", closedReason: "The run finished." });
  return closed.map(({ runId }) => runId);
}
