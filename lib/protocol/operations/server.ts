import { z } from "zod";
import { operations } from "./operation";

const demoProject = z.object({ project: z.string(), token: z.string() });

const SCREEN_KINDS = ["now", "run", "list", "settings"] as const;
export type ScreenKind = (typeof SCREEN_KINDS)[number];

export const serverOperations = operations({
  health: {
    method: "GET",
    path: "/api/health",
    summary: "200 when the database answers, else 503",
    access: ["anyone"],
    replies: { 200: z.object({ ok: z.literal(true) }) },
  },
  metrics: {
    method: "GET",
    path: "/api/metrics",
    summary: "Prometheus metrics, for the bearer of LOOPWATCH_METRICS_TOKEN alone; 404 while that is not set",
    access: ["anyone"],
    replies: { 200: "text/plain" },
  },
  openApi: {
    method: "GET",
    path: "/api/v1/openapi.json",
    summary: "This document",
    access: ["anyone"],
    replies: { 200: z.looseObject({}) },
  },
  stream: {
    method: "GET",
    path: "/api/v1/stream",
    summary: "Server-sent events: `change` when there is something new to read, `ping` every 5 seconds",
    access: ["viewer"],
    query: z.object({
      screen: z
        .enum(SCREEN_KINDS)
        .optional()
        .describe("For Loopwatch's own screens: only what this one shows, also as `activity` and `rows` events"),
      run: z.string().optional().describe("The id of the run, for `screen=run`"),
    }),
    replies: { 200: "text/event-stream" },
  },
  resetDemo: {
    method: "POST",
    path: "/api/v1/demo",
    summary: "Make the demo project, replacing any earlier one, and get its agent token",
    access: ["agent", "reviewer"],
    replies: { 201: demoProject },
  },
  playDemo: {
    method: "POST",
    path: "/api/v1/demo/play",
    summary: "Make the demo project and have the server play its agents",
    access: ["reviewer"],
    replies: { 202: demoProject.pick({ project: true }) },
  },
  removeDemo: {
    method: "DELETE",
    path: "/api/v1/demo",
    summary: "Remove the demo project",
    access: ["agent", "reviewer"],
    replies: { 200: z.object({ removed: z.boolean() }) },
  },
});
