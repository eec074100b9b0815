import { listOf } from "../fields";
import { closedRequest, decisionFilters, decisionsQuery, runFilters } from "../history";
import { operations } from "./operation";

export const historyOperations = operations({
  listDecisions: {
    method: "GET",
    path: "/api/v1/decisions",
    summary: "List requests that are no longer pending, the most recently closed first",
    access: ["viewer"],
    query: decisionsQuery,
    replies: { 200: listOf(closedRequest) },
  },
  exportDecisions: {
    method: "GET",
    path: "/api/v1/decisions.csv",
    summary: "Every decision that matches, as CSV",
    access: ["viewer"],
    query: decisionFilters,
    replies: { 200: "text/csv" },
  },
  exportRuns: {
    method: "GET",
    path: "/api/v1/runs.csv",
    summary: "Every run that matches, as CSV",
    access: ["viewer"],
    query: runFilters,
    replies: { 200: "text/csv" },
  },
  exportRun: {
    method: "GET",
    path: "/api/v1/runs/{id}/export",
    summary: "A run and its descendants as JSON Lines, which `loopwatch import` reads",
    access: ["viewer"],
    replies: { 200: "application/x-ndjson" },
  },
  reportRun: {
    method: "GET",
    path: "/api/v1/runs/{id}/report",
    summary: "A run as a Markdown report",
    access: ["viewer"],
    replies: { 200: "text/markdown" },
  },
});
