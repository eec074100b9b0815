import { route } from "@/lib/http/route";
import { ruleOperations } from "@/lib/protocol/operations/rules";
import { createRule } from "@/lib/rules/create";
import { listRules } from "@/lib/rules/read";

export const GET = route(ruleOperations.listRules, async ({ query }) => Response.json(await listRules(query)));

export const POST = route(ruleOperations.createRule, async ({ caller, body }) => {
  const { created, rule } = await createRule(caller, body);
  return Response.json(rule, { status: created ? 201 : 200 });
});
