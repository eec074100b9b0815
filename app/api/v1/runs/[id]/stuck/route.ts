import { runOperations } from "@/lib/protocol/operations/runs";
import { route } from "@/lib/server/http/route";
import { notFound } from "@/lib/server/platform/problem";
import { setMarkedStuck } from "@/lib/server/runs/log/mark-stuck";

export const PUT = route(runOperations.markStuck, async ({ ctx, params }) => {
  const run = await setMarkedStuck(ctx, params.id, true);
  return run ? Response.json(run) : notFound("run");
});

export const DELETE = route(runOperations.unmarkStuck, async ({ ctx, params }) => {
  const run = await setMarkedStuck(ctx, params.id, false);
  return run ? Response.json(run) : notFound("run");
});
