import { reportOf } from "@/lib/history/report";
import { download } from "@/lib/http/download";
import { notFound } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { historyOperations } from "@/lib/protocol/operations/history";
import { getRun } from "@/lib/runs/read";

export const GET = route(historyOperations.reportRun, async ({ caller, params }) => {
  const run = await getRun(caller, params.id);
  return run ? download(run.key, "md", reportOf(caller, run)) : notFound("run");
});
