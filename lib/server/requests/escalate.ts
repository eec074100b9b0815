// A request that its first audience leaves unanswered is put to more people. That never decides it.

import { and, eq, isNotNull, isNull, lte, or, type SQL, sql } from "drizzle-orm";
import { requests } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import { anyRow } from "@/db/sql";
import type { Member } from "@/lib/protocol/access";
import type { NoticeKind } from "@/lib/protocol/notify";
import type { Server } from "@/lib/server/context/caller";
import type { ServerContext, Tx } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { addNotices } from "@/lib/server/outbox/outbox";
import { CHANGED } from "@/lib/server/platform/bus";
import { audienceOf, decidingOwner, peopleReader } from "./audience";
import { followOwner } from "./follow-owner";
import { isPending } from "./read";

const PER_SWEEP = 200;

function selectWaiting(ctx: ServerContext) {
  const { id, runId, approvers, runOwnerId, escalatesAt, stranded } = requests;
  const isOwned = and(isNotNull(runs.ownerId), sql`${requests.hold} is distinct from 'budget'`);
  const waitsForOwner = and(or(isNotNull(runOwnerId), isOwned), isNull(requests.escalatedAt));
  return ctx.db
    .select({
      id,
      runId,
      approvers,
      runOwnerId,
      escalatesAt,
      stranded,
      ownerId: runs.ownerId,
      projectId: runs.projectId,
    })
    .from(requests)
    .innerJoin(runs, eq(runs.id, runId))
    .where(and(isPending, or(isNotNull(approvers), waitsForOwner)));
}
type Waiting = Awaited<ReturnType<typeof selectWaiting>>[number];
type Step = (tx: Tx<Server>) => Promise<void>;

/** `guard` is what the change undoes, so that of several server processes exactly one makes it and tells people. */
function changeOnce(
  { id, runId }: Waiting,
  change: Partial<typeof requests.$inferInsert>,
  guard: SQL,
  kind: NoticeKind | null,
): Step {
  return async (tx) => {
    const which = and(eq(requests.id, id), isPending, guard);
    const changed = await tx.db.update(requests).set(change).where(which).returning({ id: requests.id });
    if (changed.length > 0 && kind) await addNotices(tx, [{ runId, kind, subject: id }]);
  };
}

function nextStep(row: Waiting, people: Member[], now: Date): Step | null {
  const { later, stranded } = audienceOf(row, people);
  // Those who now have to act are told: the owners, or the approver who has been given the right.
  if (stranded !== row.stranded) return changeOnce(row, { stranded }, eq(requests.stranded, row.stranded), "request");
  if ((decidingOwner(row.ownerId, people)?.id ?? null) !== row.runOwnerId) return (tx) => followOwner(tx, [row.runId]);
  if (!row.escalatesAt || row.escalatesAt > now) return null;
  const change = { escalatedAt: now, escalatesAt: null };
  return changeOnce(row, change, lte(requests.escalatesAt, now), later.length > 0 ? "escalation" : null);
}

export const anyPending = () => anyRow(requests, isPending);

/** Escalates what is due, and asks anew where those who were asked may no longer decide. */
export async function sweepEscalations(ctx: ServerContext): Promise<void> {
  const peopleOf = peopleReader(ctx);
  let taken = 0;
  for (const row of await selectWaiting(ctx)) {
    const step = nextStep(row, await peopleOf(row.projectId), ctx.clock.date());
    if (!step) continue;
    // A transaction each, so that a decision never waits for the locks of a whole sweep.
    await transact(ctx, "main", async (tx) => {
      await step(tx);
      tx.changedProjects.add(row.projectId);
      tx.announce(CHANGED);
    });
    if (++taken === PER_SWEEP) return;
  }
}
