import type { Agent } from "@/lib/access/caller";
import { queuedDirectives } from "@/lib/directives/read";
import { Refusal } from "@/lib/http/problem";
import { LIMITS } from "@/lib/protocol/limits";
import type { AgentRequest } from "@/lib/protocol/requests";
import { getRequest, waitForRequest } from "@/lib/requests/wait";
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

export const noSuchRequest = () =>
  new Refusal(404, "not_found", "There is no such request, or it belongs to another project. Check the id.");

function describe({ id, url, status, decision, deliveredAt }: AgentRequest) {
  const outcome = decision?.outcome ?? (status === "decided" ? "withdrawn" : status);
  const { input, answers, note, by } = decision ?? {};
  const next = outcome === "approved" && deliveredAt ? AGAIN : NEXT[outcome];
  return { id, url, outcome, input, answers, note, by: by?.name, next };
}

/** The reply about a request. A model sends no receipt, so a decision counts as delivered when it goes into one. */
export async function deliver(agent: Agent, request: AgentRequest) {
  const { id, run, runId } = request;
  if (request.status === "decided") await record(agent, run, [{ type: "receipt", id: `receipt-${id}`, of: id }]);
  const own = (await findRun(agent, run))?.harness === "mcp";
  const directives = own ? await handOver(agent, run, await queuedDirectives([runId])) : undefined;
  // Stopping a run withdraws what it waits for.
  const latest = directives && request.status === "pending" ? await getRequest(agent, id) : null;
  return { ...describe(latest?.status === "withdrawn" ? latest : request), directives };
}

export async function collect(agent: Agent, id: string, seconds: number, signal: AbortSignal) {
  const request = await waitForRequest(agent, id, Math.min(seconds, LIMITS.waitSeconds), signal);
  if (!request) throw noSuchRequest();
  // A client that has hung up gets nothing, so nothing may be marked as delivered.
  return signal.aborted ? describe(request) : deliver(agent, request);
}
