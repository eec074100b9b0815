// Hooks send one event a request, and most of its cost is the transaction. So a project's small requests share one.

import { FIRST_WAIT_MS } from "@/db/database";
import { isDeadlock, isLockTimeout, isOutage } from "@/db/errors";
import type { Agent } from "@/lib/server/context/caller";
import { type Context, serverState, type Tx } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { gather } from "@/lib/server/platform/gather";
import type { OpenRuns } from "@/lib/server/runs/log/append";
import type { LockedRun } from "@/lib/server/runs/log/lock";
import { takeUnsettled } from "@/lib/server/runs/log/settle-families";
import { writeFreeRuns } from "@/lib/server/runs/log/write";
import type { EventDraft } from "./read-event";
import { addEvents, describeStored, isConfirmedBy, type Stored } from "./store-events";

const MOST_REQUESTS = 50;

interface SmallRequest {
  ctx: Context<Agent>;
  drafts: EventDraft[];
}

/** Null if a run is new or is locked by another transaction, or if the token has yet to be looked up. */
function runsOf({ ctx, drafts }: SmallRequest, open: OpenRuns): LockedRun[] | null {
  const keys = [...new Set(drafts.map(({ body }) => body.run))];
  const runs = keys.flatMap((key) => open.get(key)?.run ?? []);
  return runs.length === keys.length && isConfirmedBy(ctx.caller, runs) ? runs : null;
}

/** Call it after the commit. It settles what the request has affected. */
type Finish = () => Promise<Stored>;

const idsOf = (runs: LockedRun[]) => runs.map(({ id }) => id);

async function storeAll(tx: Tx<Agent>, requests: SmallRequest[]): Promise<Map<SmallRequest, Finish>> {
  const keys = requests.flatMap(({ drafts }) => drafts.map(({ body }) => body.run));
  const { taken, added } = await writeFreeRuns(tx, tx.caller.projectId, keys, async (open) => {
    const taken = requests.flatMap((request) => {
      const runs = runsOf(request, open);
      return runs ? { request, runs } : [];
    });
    const drafts = taken.flatMap(({ request }) => request.drafts);
    return { taken, added: await addEvents(tx, open, drafts) };
  });
  const settle = await takeUnsettled(tx, idsOf(taken.flatMap(({ runs }) => runs)));
  const isNew = new Set<object>(added.map(({ body }) => body));
  return new Map(
    taken.map(({ request, runs }) => {
      const { ctx, drafts } = request;
      const finish = async () => {
        ctx.caller.unconfirmedHash = undefined;
        await settle(ctx, idsOf(runs));
        return describeStored(runs, drafts.filter(({ body }) => isNew.has(body)).length);
      };
      return [request, finish];
    }),
  );
}

/** One request's fault, or a lock that it needs, must not fail the others. */
function leaveEachAlone(error: unknown): null {
  if (isOutage(error) && !isLockTimeout(error) && !isDeadlock(error)) throw error;
  return null;
}

async function storeGroup(requests: [SmallRequest, ...SmallRequest[]]) {
  // Any of the callers will do, since the transaction needs only their project.
  const [{ ctx }] = requests;
  const stored = await ctx.scheduler
    .runSlice(ctx.caller.projectId, () =>
      transact(ctx, "ingest", (tx) => storeAll(tx, requests), { lockTimeoutMs: FIRST_WAIT_MS }),
    )
    .catch(leaveEachAlone);
  return (request: SmallRequest) => stored?.get(request) ?? null;
}

/** By project. */
const gatheringsOf = serverState("gatherings", () => new Map<string, (one: SmallRequest) => Promise<Finish | null>>());

/** Stores and settles a few events. Null if nothing was stored, since they need a transaction of their own. */
export async function storeTogether(ctx: Context<Agent>, drafts: EventDraft[]): Promise<Stored | null> {
  // A receipt may affect any run of the project, and not only its own run's family.
  if (drafts.some(({ body }) => body.type === "receipt")) return null;
  const { projectId } = ctx.caller;
  const gatherings = gatheringsOf(ctx);
  const store =
    gatherings.get(projectId) ??
    gather({ most: MOST_REQUESTS, senderOf: ({ ctx }: SmallRequest) => ctx.caller.tokenId, work: storeGroup });
  gatherings.set(projectId, store);
  const finish = await store({ ctx, drafts });
  return finish ? finish() : null;
}
