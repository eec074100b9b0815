import type { AgentRequest, Decision } from "../protocol/requests";

/** What became of a request. Only `approved` allows the action. */
export type Answer =
  | (Decision & { request: AgentRequest })
  | {
      outcome: "expired" | "withdrawn";
      /** Null if the server never had it. Still `pending` if the server could not be told. */
      request: AgentRequest | null;
    };

/** For a request that is no longer pending. A status that this client does not know counts as withdrawn. */
export function answerOf(request: AgentRequest): Answer {
  if (request.status === "decided" && request.decision) return { ...request.decision, request };
  return { outcome: request.status === "expired" ? "expired" : "withdrawn", request };
}
