import { and, eq, lt, ne, sql } from "drizzle-orm";
import { db } from "@/db/database";
import { requests } from "@/db/schema/requests";
import { amongIds, isId } from "@/db/sql";
import type { Caller } from "@/lib/access/caller";
import { type Watch, waitFor } from "@/lib/live/wait";
import type { AgentRequest } from "@/lib/protocol/requests";
import { requestTopic } from "@/lib/runs/log/close-requests";
import { expireRequests } from "./expire";
import { findRequest } from "./read";

/** How stale `lastPolledAt` may get while an agent's wait is open. */
const PRESENCE_MS = 10_000;

async function closedAmong(ids: string[]): Promise<string[]> {
  const rows = await db()
    .select({ id: requests.id })
    .from(requests)
    .where(and(amongIds(requests.id, ids), ne(requests.status, "pending")));
  return rows.map(({ id }) => id);
}

const byPeople: Watch = { name: "request, by people", topic: requestTopic, poll: closedAmong };

const byAgents: Watch = {
  name: "request, by agents",
  topic: requestTopic,
  async poll(ids) {
    const stale = lt(requests.lastPolledAt, new Date(Date.now() - PRESENCE_MS));
    const lockable = db()
      .select({ id: requests.id })
      .from(requests)
      .where(and(amongIds(requests.id, ids), stale))
      .for("no key update", { skipLocked: true });
    await db().update(requests).set({ lastPolledAt: new Date() }).where(sql`${requests.id} = any(array(${lockable}))`);
    return closedAmong(ids);
  },
};

export async function getRequest(caller: Caller, id: string): Promise<AgentRequest | null> {
  const found = await findRequest(caller, id);
  const { status, expiresAt } = found?.row ?? {};
  if (status !== "pending" || !expiresAt || expiresAt.getTime() > Date.now()) return found?.request ?? null;
  await expireRequests([id]);
  return (await findRequest(caller, id))?.request ?? null;
}

/** Gives the request as soon as it is no longer pending, or after `seconds`. */
export async function waitForRequest(caller: Caller, id: string, seconds: number, signal: AbortSignal) {
  if (!isId(id)) return null;
  let unannounced = caller.kind === "agent";
  return waitFor({
    watch: caller.kind === "agent" ? byAgents : byPeople,
    id,
    seconds,
    signal,
    async read() {
      const request = await getRequest(caller, id);
      if (!request || !unannounced) return request;
      unannounced = false;
      const lastPolledAt = new Date();
      await db().update(requests).set({ lastPolledAt }).where(eq(requests.id, id));
      return { ...request, lastPolledAt: lastPolledAt.toISOString() };
    },
    isDone: (request) => request?.status !== "pending",
  });
}
