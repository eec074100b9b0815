// What becomes of a run's directives when it finishes, gains a parent, or joins another run.

import { and, desc, eq, inArray, ne, type SQL, sql } from "drizzle-orm";
import { directives } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import type { Tx } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { leftByFinish } from "@/lib/server/runs/log/left-by-finish";
import type { FoldListener } from "@/lib/server/runs/log/write";
import { isQueued } from "./read";

export const cancelDirectivesOfFinished: FoldListener = async (tx, folded) => {
  const left = leftByFinish(folded, directives);
  if (left)
    await tx.db
      .update(directives)
      .set({ status: "cancelled", closedAt: tx.clock.date() })
      .where(and(left, isQueued, eq(directives.review, false)));
};

/** A new review takes the place of an earlier one that never reached the agent. */
export async function cancelSentBack(tx: Tx, runId: string): Promise<void> {
  const unsent = and(eq(directives.runId, runId), eq(directives.review, true), isQueued);
  await tx.db.update(directives).set({ status: "cancelled", closedAt: tx.clock.date() }).where(unsent);
}

async function inherit(tx: Tx, parentId: string, runId: string): Promise<void> {
  const [latest] = await tx.db
    .select({ directive: directives })
    .from(directives)
    .innerJoin(runs, and(eq(runs.id, directives.runId), ne(runs.state, "finished")))
    .where(
      and(
        projectInScope(tx, runs.projectId),
        eq(directives.runId, parentId),
        ne(directives.kind, "steer"),
        eq(directives.automatic, false),
        inArray(directives.status, ["queued", "delivered"]),
      ),
    )
    .orderBy(desc(directives.number))
    .limit(1);
  if (!latest) return;
  const { id, originId, kind, text, by, status } = latest.directive;
  if (kind === "resume" || (kind === "stop" && status === "delivered")) return;
  await tx.db
    .insert(directives)
    .values({ runId, originId: originId ?? id, kind, text, by, createdAt: tx.clock.date() });
}

/** A child that starts under a parent that a person has paused or is stopping gets the same. Limits see to their own. */
export const inheritDirectives: FoldListener = async (tx, folded) => {
  for (const { run, joinedParentId } of folded) if (joinedParentId) await inherit(tx, joinedParentId, run.id);
};

/** `merged` is a relation `move(source, target)` of runs that have joined others. */
export async function moveDirectives(tx: Tx, merged: SQL): Promise<void> {
  await tx.db.execute(sql`update ${directives} set run_id = move.target from ${merged} where run_id = move.source`);
}
