import { ruleOperations } from "@/lib/protocol/operations/rules";
import { route } from "@/lib/server/http/route";
import { previewRule } from "@/lib/server/insights/preview-rule";

export const POST = route(ruleOperations.previewRule, async ({ ctx, body }) =>
  Response.json(await previewRule(ctx, body)),
);
