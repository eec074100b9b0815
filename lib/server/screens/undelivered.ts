import { and, eq, isNull, or } from "drizzle-orm";
import { requests } from "@/db/schema/requests";
import { amongIds } from "@/db/sql";
import { awaitsDecision, standsStillFor } from "@/lib/present/triage";
import type { Run } from "@/lib/protocol/runs";
import type { Context } from "@/lib/server/context/context";
import { selectRequests } from "@/lib/server/requests/read";
import { HOUR_MS } from "@/lib/values/durations";
import { closedWithin, decidedByPerson } from "./request-queue";

const MOST = 100;

/** A person decided it within the hour, and its agent does not have the decision or did not apply it. */
export const isUnconfirmed = (ctx: Context) =>
  and(closedWithin(ctx, HOUR_MS), decidedByPerson, or(isNull(requests.deliveredAt), eq(requests.applied, false)));

/** The decisions that these runs lack, as Now counts them, and the ids of the runs that therefore only seem to work. */
export async function readUndelivered(ctx: Context, runs: Run[]) {
  const where = and(
    amongIds(
      requests.runId,
      runs.map(({ id }) => id),
    ),
    isUnconfirmed(ctx),
  );
  const lacked = (await selectRequests(ctx, { where, limit: MOST }))
    .map(({ request }) => request)
    .filter(awaitsDecision);
  const isHeldUp = (run: Run) =>
    run.state === "working" &&
    standsStillFor(
      run,
      lacked.filter(({ runId }) => runId === run.id),
    );
  return { requests: lacked, heldUp: new Set(runs.filter(isHeldUp).map(({ id }) => id)) };
}
