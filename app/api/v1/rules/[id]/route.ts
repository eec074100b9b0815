import { notFound } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { ruleOperations } from "@/lib/protocol/operations/rules";
import { revokeRule } from "@/lib/rules/revoke";

export const DELETE = route(ruleOperations.revokeRule, async ({ caller, params }) => {
  const rule = await revokeRule(caller, params.id);
  return rule ? Response.json(rule) : notFound("rule");
});
