import { notFound } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { runOperations } from "@/lib/protocol/operations/runs";
import { listEvents } from "@/lib/runs/history";
import { currentRunId } from "@/lib/runs/read";

export const GET = route(runOperations.listEvents, async ({ caller, params, query }) => {
  const id = await currentRunId(caller, params.id);
  return id ? Response.json(await listEvents(id, query)) : notFound("run");
});
