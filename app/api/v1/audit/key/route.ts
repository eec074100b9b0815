import { auditPublicKey } from "@/lib/audit/sign";
import { route } from "@/lib/http/route";
import { auditOperations } from "@/lib/protocol/operations/audit";

export const GET = route(auditOperations.getAuditKey, async () => Response.json({ publicKey: await auditPublicKey() }));
