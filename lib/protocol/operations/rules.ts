import { z } from "zod";
import { listOf, pageQuery } from "../fields";
import { rule, ruleInput, rulePreview, savedRule } from "../rules";
import { operations } from "./operation";

const rulesQuery = pageQuery.extend({ project: z.string().optional(), status: rule.shape.status.optional() });
export type RulesQuery = z.infer<typeof rulesQuery>;

export const ruleOperations = operations({
  listRules: {
    method: "GET",
    path: "/api/v1/rules",
    summary: "List rules, newest first",
    access: ["viewer"],
    query: rulesQuery,
    replies: { 200: listOf(rule) },
  },
  createRule: {
    method: "POST",
    path: "/api/v1/rules",
    summary: "Save a standing decision for matching approvals",
    access: ["reviewer"],
    body: ruleInput,
    replies: { 200: savedRule, 201: savedRule },
  },
  previewRule: {
    method: "POST",
    path: "/api/v1/rules/preview",
    summary: "Replay a rule on past requests without saving it",
    access: ["reviewer"],
    body: ruleInput,
    replies: { 200: rulePreview },
  },
  revokeRule: {
    method: "DELETE",
    path: "/api/v1/rules/{id}",
    summary: "Revoke a rule",
    access: ["reviewer"],
    replies: { 200: rule },
  },
});
