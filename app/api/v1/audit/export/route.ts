import { exportAudit } from "@/lib/audit/export";
import { route } from "@/lib/http/route";
import { auditOperations } from "@/lib/protocol/operations/audit";

export const GET = route(auditOperations.exportAudit, async () => {
  const file = `loopwatch-audit-${new Date().toISOString().slice(0, 10)}.jsonl`;
  const headers = {
    "content-type": "application/x-ndjson; charset=utf-8",
    "content-disposition": `attachment; filename="${file}"`,
  };
  return new Response(await exportAudit(), { headers });
});
