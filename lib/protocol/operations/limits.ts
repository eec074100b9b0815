import { projectSettings } from "../projects";
import { operations } from "./operation";

export const limitOperations = operations({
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
    body: projectSettings.partial(),
    replies: { 200: projectSettings },
  },
});
