import { auditOperations } from "@/lib/protocol/operations/audit";
import { auditPublicKey } from "@/lib/server/audit/sign";
import { route } from "@/lib/server/http/route";

export const GET = route(auditOperations.getAuditKey, async ({ ctx }) =>
  Response.json({ publicKey: await auditPublicKey(ctx) }),
);
