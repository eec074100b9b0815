import { auditOperations } from "@/lib/protocol/operations/audit";
import { listAudit } from "@/lib/server/audit/read";
import { route } from "@/lib/server/http/route";

export const GET = route(auditOperations.listAudit, async ({ ctx, query }) =>
  Response.json(await listAudit(ctx, query)),
);
