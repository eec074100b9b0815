import { exportRun } from "@/lib/history/export-run";
import { download } from "@/lib/http/download";
import { notFound } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { historyOperations } from "@/lib/protocol/operations/history";
import { getRun } from "@/lib/runs/read";

export const GET = route(historyOperations.exportRun, async ({ caller, params }) => {
  const run = await getRun(caller, params.id);
  return run ? download(run.key, "jsonl", exportRun(caller, run)) : notFound("run");
});
