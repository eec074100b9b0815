import { route } from "@/lib/http/route";
import { previewRule } from "@/lib/insights/preview-rule";
import { ruleOperations } from "@/lib/protocol/operations/rules";

export const POST = route(ruleOperations.previewRule, async ({ body }) => Response.json(await previewRule(body)));
