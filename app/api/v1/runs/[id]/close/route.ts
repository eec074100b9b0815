import { runOperations } from "@/lib/protocol/operations/runs";
import { route } from "@/lib/server/http/route";
import { notFound } from "@/lib/server/platform/problem";
import { closeRun } from "@/lib/server/runs/log/close-run";

export const POST = route(runOperations.closeRun, async ({ ctx, params }) => {
  const run = await closeRun(ctx, params.id);
  return run ? Response.json(run) : notFound("run");
});
