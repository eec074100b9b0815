import { z } from "zod";
import { directive, directiveInput } from "../directives";
import { listOf, name, waitSeconds } from "../fields";
import { operations } from "./operation";

export const directiveOperations = operations({
  sendDirective: {
    method: "POST",
    path: "/api/v1/runs/{id}/directives",
    summary: "Steer, pause, resume or stop a run",
    access: ["reviewer"],
    body: directiveInput,
    replies: { 200: directive, 201: directive },
  },
  listDirectives: {
    method: "GET",
    path: "/api/v1/directives",
    summary: "List a run's directives that have no receipt yet, waiting up to `wait` seconds for one",
    access: ["agent", "viewer"],
    query: z.object({ run: name, wait: waitSeconds }),
    replies: { 200: listOf(directive) },
  },
});
