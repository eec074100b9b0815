import { auditOperations } from "@/lib/protocol/operations/audit";
import { exportAudit } from "@/lib/server/audit/export";
import { route } from "@/lib/server/http/route";

export const GET = route(auditOperations.exportAudit, async ({ ctx }) => {
  const file = `loopwatch-audit-${ctx.clock.date().toISOString().slice(0, 10)}.jsonl`;
  const headers = {
    "content-type": "application/x-ndjson; charset=utf-8",
    "content-disposition": `attachment; filename="${file}"`,
  };
  return new Response(await exportAudit(ctx), { headers });
});
