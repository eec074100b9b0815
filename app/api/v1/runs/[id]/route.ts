import { notFound } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { accessOperations } from "@/lib/protocol/operations/access";
import { runOperations } from "@/lib/protocol/operations/runs";
import { deleteRun } from "@/lib/retention/delete-run";
import { getRun } from "@/lib/runs/read";

export const GET = route(runOperations.getRun, async ({ caller, params }) => {
  const run = await getRun(caller, params.id);
  return run ? Response.json(run) : notFound("run");
});

export const DELETE = route(accessOperations.deleteRun, async ({ caller, params }) => {
  const deletedRuns = await deleteRun(caller, params.id);
  return deletedRuns > 0 ? Response.json({ deletedRuns }) : notFound("run");
});
