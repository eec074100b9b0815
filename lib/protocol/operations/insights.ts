import { z } from "zod";
import { listOf, pageQuery } from "../fields";
import { insights, insightsQuery } from "../insights";
import { lapse, schedule, scheduleInput } from "../schedules";
import { operations } from "./operation";

const projectPage = pageQuery.extend({ project: z.string().optional() });
export type ProjectPage = z.infer<typeof projectPage>;

export const insightOperations = operations({
  getInsights: {
    method: "GET",
    path: "/api/v1/insights",
    summary: "Where the time and the money went, the health of each check, and models by task",
    access: ["viewer"],
    query: insightsQuery,
    replies: { 200: insights },
  },
  listSchedules: {
    method: "GET",
    path: "/api/v1/schedules",
    summary: "List the schedules on which runs are expected",
    access: ["viewer"],
    query: projectPage,
    replies: { 200: listOf(schedule) },
  },
  createSchedule: {
    method: "POST",
    path: "/api/v1/schedules",
    summary: "Expect a run of a task on a cron schedule",
    access: ["owner"],
    body: scheduleInput,
    replies: { 201: schedule },
  },
  deleteSchedule: {
    method: "DELETE",
    path: "/api/v1/schedules/{id}",
    summary: "Stop expecting a schedule's runs",
    access: ["owner"],
    replies: { 204: null },
  },
  listLapses: {
    method: "GET",
    path: "/api/v1/lapses",
    summary: "List the missed and doubled starts that are open, oldest first",
    access: ["viewer"],
    query: projectPage,
    replies: { 200: listOf(lapse) },
  },
  dismissLapse: {
    method: "POST",
    path: "/api/v1/lapses/{id}/dismiss",
    summary: "Dismiss a missed or doubled start",
    access: ["reviewer"],
    replies: { 200: lapse },
  },
});
