import { limitsChange, limitsInput, limitsReport, projectSettings, settingsChange } from "../projects";
import { operations } from "./operation";

export const limitOperations = operations({
  getLimits: {
    method: "GET",
    path: "/api/v1/runs/{id}/limits",
    summary: "Get a run's limits, and what it and its descendants have spent",
    access: ["agent", "viewer"],
    replies: { 200: limitsReport },
  },
  setLimits: {
    method: "PUT",
    path: "/api/v1/runs/{id}/limits",
    summary: "Replace a run's limits. These overrule the project's, and those that the run has reported so far",
    access: ["reviewer"],
    body: limitsInput,
    replies: { 200: limitsReport },
  },
  changeLimits: {
    method: "PATCH",
    path: "/api/v1/runs/{id}/limits",
    summary: "Change the given limits of a run. Null removes one, and the others stay as they are",
    access: ["reviewer"],
    body: limitsChange,
    replies: { 200: limitsReport },
  },
  getSettings: {
    method: "GET",
    path: "/api/v1/projects/{project}/settings",
    summary: "Get a project's settings",
    access: ["viewer"],
    replies: { 200: projectSettings },
  },
  changeSettings: {
    method: "PATCH",
    path: "/api/v1/projects/{project}/settings",
    summary: "Change the given settings of a project",
    access: ["owner"],
    body: settingsChange,
    replies: { 200: projectSettings },
  },
});
