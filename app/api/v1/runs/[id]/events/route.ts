import { runOperations } from "@/lib/protocol/operations/runs";
import { route } from "@/lib/server/http/route";
import { notFound } from "@/lib/server/platform/problem";
import { listEvents } from "@/lib/server/runs/history";
import { currentRunId } from "@/lib/server/runs/read";

export const GET = route(runOperations.listEvents, async ({ ctx, params, query }) => {
  const id = await currentRunId(ctx, params.id);
  return id ? Response.json(await listEvents(ctx, id, query)) : notFound("run");
});
