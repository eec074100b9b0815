import { listAudit } from "@/lib/audit/read";
import { route } from "@/lib/http/route";
import { auditOperations } from "@/lib/protocol/operations/audit";

export const GET = route(auditOperations.listAudit, async ({ query }) => Response.json(await listAudit(query)));
