import { ruleOperations } from "@/lib/protocol/operations/rules";
import { route } from "@/lib/server/http/route";
import { saveRuleAndDecide } from "@/lib/server/requests/decide-by-rule";
import { listRules } from "@/lib/server/rules/read";

export const GET = route(ruleOperations.listRules, async ({ ctx, query }) =>
  Response.json(await listRules(ctx, query)),
);

export const POST = route(ruleOperations.createRule, async ({ ctx, body }) => {
  const { created, rule } = await saveRuleAndDecide(ctx, body);
  return Response.json(rule, { status: created ? 201 : 200 });
});
