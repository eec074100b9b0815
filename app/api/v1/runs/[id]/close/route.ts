import { notFound } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { runOperations } from "@/lib/protocol/operations/runs";
import { closeRun } from "@/lib/runs/close";

export const POST = route(runOperations.closeRun, async ({ caller, params }) => {
  const run = await closeRun(caller, params.id);
  return run ? Response.json(run) : notFound("run");
});
