import { historyOperations } from "@/lib/protocol/operations/history";
import { reportOf } from "@/lib/server/history/report";
import { download } from "@/lib/server/http/download";
import { route } from "@/lib/server/http/route";
import { notFound } from "@/lib/server/platform/problem";
import { getRun } from "@/lib/server/runs/read";

export const GET = route(historyOperations.reportRun, async ({ ctx, params }) => {
  const run = await getRun(ctx, params.id);
  return run ? download(ctx, run.key, "md", reportOf(ctx, run)) : notFound("run");
});
