import { runOperations } from "@/lib/protocol/operations/runs";
import { download } from "@/lib/server/http/download";
import { route } from "@/lib/server/http/route";
import { exportMarkedRuns } from "@/lib/server/insights/export-marked";
import { notFound } from "@/lib/server/platform/problem";
import { settingsOf } from "@/lib/server/projects/settings";

export const GET = route(runOperations.exportMarkedRuns, async ({ ctx, query: { project } }) => {
  if (project !== undefined && !(await settingsOf(ctx, project))) return notFound("project");
  return download(ctx, "marked-runs", "jsonl", exportMarkedRuns(ctx, project));
});
