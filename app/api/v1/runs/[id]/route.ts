import { notFound } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { runOperations } from "@/lib/protocol/operations/runs";
import { getRun } from "@/lib/runs/read";

export const GET = route(runOperations.getRun, async ({ caller, params }) => {
  const run = await getRun(caller, params.id);
  return run ? Response.json(run) : notFound("run");
});
