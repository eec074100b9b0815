import { LIMITS } from "@/lib/protocol/limits";
import type { AgentRequest } from "@/lib/protocol/requests";
import type { Agent } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { queuedDirectives } from "@/lib/server/directives/read";
import { HttpError } from "@/lib/server/platform/problem";
import { getRequest, waitForRequest } from "@/lib/server/requests/wait";
import { findRun, handOver, record } from "./record";

const NEXT = {
  pending: "Nobody has decided yet. Do not take the action. Call wait_for_decision with this id to go on waiting.",
  approved: "Take the action once. If there is an `input`, use it in place of your own.",
  rejected: "Do not take the action. Read the `note`, if there is one.",
  answered: "The person's answers are in `answers`, by question id.",
  expired: "Nobody decided in time. This is not an approval: do not take the action.",
  withdrawn: "The request was withdrawn. This is not an approval: do not take the action.",
};
const AGAIN = "This approval was handed over before. If you have taken the action, doing it again needs a new key.";
const STRANDED =
  "Do not take the action. If an address is wrong, withdraw the request and ask again. Otherwise say that an owner must give one of them the role.";

export const noSuchRequest = () =>
  new HttpError(404, "not_found", "There is no such request, or it belongs to another project. Check the id.");

function describe({ id, url, status, decision, deliveredAt, askedOf }: AgentRequest) {
  const outcome = decision?.outcome ?? (status === "decided" ? "withdrawn" : status);
  const { input, answers, note, by } = decision ?? {};
  const usual = outcome === "approved" && deliveredAt ? AGAIN : NEXT[outcome];
  const next = askedOf?.problem ? `${askedOf.problem} ${STRANDED}` : usual;
  return { id, url, outcome, input, answers, note, by: by?.name, next };
}

/** The reply about a request. A model sends no receipt, so a decision counts as delivered when it goes into one. */
export async function deliver(ctx: Context<Agent>, request: AgentRequest) {
  const { id, run, runId } = request;
  if (request.status === "decided") await record(ctx, run, [{ type: "receipt", id: `receipt-${id}`, of: id }]);
  const own = (await findRun(ctx, run))?.harness === "mcp";
  const directives = own ? await handOver(ctx, run, await queuedDirectives(ctx, [runId])) : undefined;
  // Stopping a run withdraws what it waits for.
  const latest = directives && request.status === "pending" ? await getRequest(ctx, id) : null;
  return { ...describe(latest?.status === "withdrawn" ? latest : request), directives };
}

export async function collect(ctx: Context<Agent>, id: string, seconds: number, signal: AbortSignal) {
  const request = await waitForRequest(ctx, id, Math.min(seconds, LIMITS.waitSeconds), signal);
  if (!request) throw noSuchRequest();
  // A client that has hung up gets nothing, so nothing may be marked as delivered.
  return signal.aborted ? describe(request) : deliver(ctx, request);
}
