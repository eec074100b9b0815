import { and, or, type SQL, sql } from "drizzle-orm";
import { requests } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import { amongIds, rowsOf } from "@/db/sql";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { requestsShownTo } from "@/lib/server/owners/mine";
import { selectRequests } from "@/lib/server/requests/read";
import { isQueued, queuedRequestIds } from "./request-queue";
import { toShownRequests } from "./shown-requests";
import { isUnconfirmed } from "./undelivered";

const SHOWN = { requests: 40, undelivered: 10 };
const MAX_PAGES = 25;

type Flags = Record<"pending" | "blocking" | "queued" | "unconfirmed" | "shown", boolean>;

/** Newest first. Whose a request is takes longer to plan than all else on the screen, so it is asked only here. */
function readCandidates(ctx: Context<Person>, inProject: SQL | undefined) {
  return rowsOf<{ id: string; runId: string } & Flags>(
    ctx.db,
    sql`select ${requests.id} as id, ${requests.runId} as "runId", ${requests.status} = 'pending' as pending,
      ${requests.blocking} as blocking, ${isQueued(ctx)} as queued, ${isUnconfirmed(ctx)} as unconfirmed,
      ${requestsShownTo(ctx.caller.id)} as shown
    from ${requests} join ${runs} on ${runs.id} = ${requests.runId}
    where ${and(projectInScope(ctx, runs.projectId), inProject, or(isQueued(ctx), isUnconfirmed(ctx)))}
    order by ${requests.createdAt} desc, ${requests.id} desc`,
  );
}

async function readShown(ctx: Context<Person>, ids: string[]) {
  if (ids.length === 0) return [];
  return toShownRequests(ctx, await selectRequests(ctx, { where: amongIds(requests.id, ids), limit: ids.length }));
}

/** The requests on Now. `inProject` chooses among `runs`. */
export async function readNowRequests(ctx: Context<Person>, inProject: SQL | undefined, wantedPages: number) {
  const pages = Math.min(wantedPages, MAX_PAGES);
  const candidates = await readCandidates(ctx, inProject);
  const shown = candidates.filter((one) => one.shown);
  const idsOf = (flag: keyof Flags) => shown.flatMap((one) => (one[flag] ? one.id : []));
  const queuedIds = await queuedRequestIds(ctx, idsOf("queued"), SHOWN.requests * pages);
  const undeliveredIds = idsOf("unconfirmed")
    .slice(0, SHOWN.undelivered)
    .filter((id) => !queuedIds.includes(id));
  const byId = new Map((await readShown(ctx, [...queuedIds, ...undeliveredIds])).map((one) => [one.id, one]));
  const pendingIds = idsOf("pending");
  const waitingRuns = (among: typeof candidates) =>
    among.flatMap((one) => (one.pending && one.blocking ? one.runId : []));
  const withReader = new Set(waitingRuns(shown));
  return {
    pendingCount: pendingIds.length,
    queue: queuedIds.flatMap((id) => byId.get(id) ?? []),
    /** How many pending requests have no card, and the number of pages that shows more of them. */
    leftOut: pendingIds.filter((id) => !byId.has(id)).length,
    morePages: pages < MAX_PAGES ? pages + 1 : null,
    undelivered: undeliveredIds.flatMap((id) => byId.get(id) ?? []),
    /** The ids of the runs whose blocking requests were all put to other people. */
    withOthers: new Set(waitingRuns(candidates).filter((runId) => !withReader.has(runId))),
  };
}
