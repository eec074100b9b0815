import type { AgentRequest } from "@/lib/protocol/requests";
import { problem } from "@/lib/server/platform/problem";

/** Tells the loser of a race who won. */
export function alreadyClosed(request: AgentRequest): Response {
  const { decision, status } = request;
  const what = decision
    ? `${decision.by.name} has already ${decision.outcome} it`
    : status === "expired"
      ? "it has expired"
      : "it was withdrawn";
  return problem(409, "already_closed", `The request is closed: ${what}.`, { request });
}
