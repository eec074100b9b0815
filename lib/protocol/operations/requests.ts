import { z } from "zod";
import { listOf, pageQuery, waitSeconds } from "../fields";
import { agentRequest, decisionInput, REQUEST_STATUSES, requestInput } from "../requests";
import { operations } from "./operation";

const requestsQuery = pageQuery.extend({
  status: z.enum(REQUEST_STATUSES).optional(),
  run: z.string().optional(),
  project: z.string().optional(),
});
export type RequestsQuery = z.infer<typeof requestsQuery>;

export const requestOperations = operations({
  openRequest: {
    method: "POST",
    path: "/api/v1/requests",
    summary: "Ask a person for an approval or an answer",
    access: ["agent"],
    body: requestInput.loose(),
    replies: { 200: agentRequest, 201: agentRequest },
  },
  listRequests: {
    method: "GET",
    path: "/api/v1/requests",
    summary: "List requests, oldest first",
    access: ["viewer"],
    query: requestsQuery,
    replies: { 200: listOf(agentRequest) },
  },
  getRequest: {
    method: "GET",
    path: "/api/v1/requests/{id}",
    summary: "Get a request, waiting up to `wait` seconds for it to close",
    access: ["agent", "viewer"],
    query: z.object({ wait: waitSeconds }),
    replies: { 200: agentRequest },
  },
  decideRequest: {
    method: "POST",
    path: "/api/v1/requests/{id}/decision",
    summary: "Decide a request",
    access: ["reviewer"],
    body: decisionInput,
    replies: { 200: agentRequest },
  },
  withdrawRequest: {
    method: "DELETE",
    path: "/api/v1/requests/{id}",
    summary: "Withdraw a request, optionally saying why",
    access: ["agent"],
    query: z.object({ reason: z.string().max(500).optional() }),
    replies: { 200: agentRequest },
  },
});
