import { and, eq, lt, ne, sql } from "drizzle-orm";
import { requests } from "@/db/schema/requests";
import { amongIds, isId } from "@/db/sql";
import { abandonedFor } from "@/lib/present/request";
import type { AgentRequest } from "@/lib/protocol/requests";
import type { Context, ServerContext } from "@/lib/server/context/context";
import type { WaitKind } from "@/lib/server/live/wait";
import { waitFor } from "@/lib/server/live/wait";
import { changedIn } from "@/lib/server/platform/bus";
import { requestTopic } from "./close";
import { expireRequests } from "./expire";
import { findRequest } from "./read";

/** How stale `lastPolledAt` may get while an agent's wait is open. */
const PRESENCE_MS = 10_000;

async function closedAmong(ctx: ServerContext, ids: string[]): Promise<string[]> {
  const rows = await ctx.db
    .select({ id: requests.id })
    .from(requests)
    .where(and(amongIds(requests.id, ids), ne(requests.status, "pending")));
  return rows.map(({ id }) => id);
}

/** Shows on the screens that an agent still waits for these requests. */
async function touchPolled(ctx: ServerContext, ids: string[]): Promise<void> {
  const stale = lt(requests.lastPolledAt, new Date(ctx.clock.now() - PRESENCE_MS));
  const lockable = ctx.db
    .select({ id: requests.id })
    .from(requests)
    .where(and(amongIds(requests.id, ids), stale))
    .for("no key update", { skipLocked: true });
  await ctx.db
    .update(requests)
    .set({ lastPolledAt: ctx.clock.date() })
    .where(sql`${requests.id} = any(array(${lockable}))`);
}

const byPeople: WaitKind = { name: "request, by people", topic: requestTopic, poll: closedAmong };

const byAgents: WaitKind = {
  name: "request, by agents",
  topic: requestTopic,
  poll: (ctx, ids) => touchPolled(ctx, ids).then(() => closedAmong(ctx, ids)),
};

export async function getRequest(ctx: Context, id: string): Promise<AgentRequest | null> {
  const found = await findRequest(ctx, id);
  const { status, expiresAt } = found?.row ?? {};
  if (status !== "pending" || !expiresAt || expiresAt.getTime() > ctx.clock.now()) return found?.request ?? null;
  await expireRequests(ctx, [id]);
  return (await findRequest(ctx, id))?.request ?? null;
}

/** Gives the request as soon as it is no longer pending, or after `seconds`. */
export async function waitForRequest(ctx: Context, id: string, seconds: number, signal: AbortSignal) {
  if (!isId(id)) return null;
  let unannounced = ctx.caller.kind === "agent";
  return waitFor(ctx, {
    kind: ctx.caller.kind === "agent" ? byAgents : byPeople,
    id,
    seconds,
    signal,
    async read() {
      const request = await getRequest(ctx, id);
      if (!request || !unannounced) return request;
      unannounced = false;
      const lastPolledAt = ctx.clock.date();
      await ctx.db.update(requests).set({ lastPolledAt }).where(eq(requests.id, id));
      // The screens say that it has died.
      if (ctx.caller.kind === "agent" && abandonedFor(request, lastPolledAt.getTime()))
        ctx.bus.emit([changedIn(ctx.caller.projectId)]);
      return { ...request, lastPolledAt: lastPolledAt.toISOString() };
    },
    isDone: (request) => request?.status !== "pending",
  });
}
