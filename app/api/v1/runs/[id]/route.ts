import { accessOperations } from "@/lib/protocol/operations/access";
import { runOperations } from "@/lib/protocol/operations/runs";
import { route } from "@/lib/server/http/route";
import { notFound } from "@/lib/server/platform/problem";
import { deleteRun } from "@/lib/server/retention/delete-run";
import { renameRun } from "@/lib/server/runs/log/rename-run";
import { getRun } from "@/lib/server/runs/read";

export const GET = route(runOperations.getRun, async ({ ctx, params }) => {
  const run = await getRun(ctx, params.id);
  return run ? Response.json(run) : notFound("run");
});

export const PATCH = route(runOperations.renameRun, async ({ ctx, params, body }) => {
  const run = await renameRun(ctx, params.id, body.title);
  return run ? Response.json(run) : notFound("run");
});

export const DELETE = route(accessOperations.deleteRun, async ({ ctx, params }) => {
  const deletedRuns = await deleteRun(ctx, params.id);
  return deletedRuns > 0 ? Response.json({ deletedRuns }) : notFound("run");
});
