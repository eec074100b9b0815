import { z } from "zod";
import { accountInput } from "../access";
import { name } from "../fields";
import { operations } from "./operation";

export const accessOperations = operations({
  setUpAccount: {
    method: "POST",
    path: "/api/v1/account",
    summary: "Choose a password, with a single-use link",
    access: ["anyone"],
    body: accountInput,
    replies: { 200: z.object({ email: z.string() }) },
  },
  createAgentToken: {
    method: "POST",
    path: "/api/v1/projects/{project}/tokens",
    summary: "Make an agent token for a project. It is shown only in this reply",
    access: ["owner"],
    body: z.object({ name }),
    replies: { 201: z.object({ id: z.string(), token: z.string() }) },
  },
});
