import { z } from "zod";
import { storedEvent } from "../events";
import { listOf, name, pageQuery } from "../fields";
import { runFilters } from "../history";
import { finding, planItem, run, verdict } from "../runs";
import { operations } from "./operation";

export const runsQuery = pageQuery.extend(runFilters.shape);
export type RunsQuery = z.infer<typeof runsQuery>;

export const runOperations = operations({
  listRuns: {
    method: "GET",
    path: "/api/v1/runs",
    summary: "List runs, most recently active first",
    access: ["agent", "viewer"],
    query: runsQuery,
    replies: { 200: listOf(run) },
  },
  getRun: {
    method: "GET",
    path: "/api/v1/runs/{id}",
    summary: "Get a run, with its findings",
    access: ["agent", "viewer"],
    replies: { 200: run },
  },
  renameRun: {
    method: "PATCH",
    path: "/api/v1/runs/{id}",
    summary: "Give a run a title, which later events do not replace",
    access: ["reviewer"],
    body: z.object({ title: z.string().max(200).regex(/\S/, "must not be blank") }),
    replies: { 200: run },
  },
  listEvents: {
    method: "GET",
    path: "/api/v1/runs/{id}/events",
    summary: "List a run's events as stored, oldest first",
    access: ["viewer"],
    query: pageQuery,
    replies: { 200: listOf(storedEvent) },
  },
  listVerdicts: {
    method: "GET",
    path: "/api/v1/runs/{id}/verdicts",
    summary: "List a run's verdicts, oldest first",
    access: ["viewer"],
    query: pageQuery,
    replies: { 200: listOf(verdict) },
  },
  listItems: {
    method: "GET",
    path: "/api/v1/runs/{id}/items",
    summary: "List the items of a run's plan, in order of first mention",
    access: ["viewer"],
    query: pageQuery,
    replies: { 200: listOf(planItem) },
  },
  markVerdictWrong: {
    method: "POST",
    path: "/api/v1/runs/{id}/verdicts/wrong",
    summary: "Mark a verdict as wrong, for good. Such a pass verifies nothing; such a failure stays a failure",
    access: ["reviewer"],
    body: z.object({ verdict: name, note: z.string().max(4000).regex(/\S/, "must say why the verdict is wrong") }),
    replies: { 200: verdict },
  },
  closeRun: {
    method: "POST",
    path: "/api/v1/runs/{id}/close",
    summary: "Finish a dead run, with the outcome unknown",
    access: ["reviewer"],
    replies: { 200: run },
  },
  dismissFinding: {
    method: "POST",
    path: "/api/v1/findings/{id}/dismiss",
    summary: "Dismiss a finding, and any later one in its run with the same reason and cause",
    access: ["reviewer"],
    replies: { 200: finding },
  },
  restoreFinding: {
    method: "DELETE",
    path: "/api/v1/findings/{id}/dismiss",
    summary: "Undo a finding's dismissal",
    access: ["reviewer"],
    replies: { 200: finding },
  },
  markStuck: {
    method: "PUT",
    path: "/api/v1/runs/{id}/stuck",
    summary: "Record that a run was stuck, whether or not it had an alarm",
    access: ["reviewer"],
    replies: { 200: run },
  },
  unmarkStuck: {
    method: "DELETE",
    path: "/api/v1/runs/{id}/stuck",
    summary: "Take back the mark that a run was stuck",
    access: ["reviewer"],
    replies: { 200: run },
  },
  exportMarkedRuns: {
    method: "GET",
    path: "/api/v1/marks/export",
    summary: "The runs marked as stuck or not stuck, as JSON Lines in the evaluation's format",
    access: ["viewer"],
    query: z.object({ project: z.string().optional() }),
    replies: { 200: "application/x-ndjson" },
  },
});
