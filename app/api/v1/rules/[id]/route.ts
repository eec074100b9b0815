import { ruleOperations } from "@/lib/protocol/operations/rules";
import { route } from "@/lib/server/http/route";
import { notFound } from "@/lib/server/platform/problem";
import { revokeRule } from "@/lib/server/rules/revoke";

export const DELETE = route(ruleOperations.revokeRule, async ({ ctx, params }) => {
  const rule = await revokeRule(ctx, params.id);
  return rule ? Response.json(rule) : notFound("rule");
});
