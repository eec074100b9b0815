import { historyOperations } from "@/lib/protocol/operations/history";
import { exportRun } from "@/lib/server/history/export-run";
import { download } from "@/lib/server/http/download";
import { route } from "@/lib/server/http/route";
import { notFound } from "@/lib/server/platform/problem";
import { getRun } from "@/lib/server/runs/read";

export const GET = route(historyOperations.exportRun, async ({ ctx, params }) => {
  const run = await getRun(ctx, params.id);
  return run ? download(ctx, run.key, "jsonl", exportRun(ctx, run)) : notFound("run");
});
