import { route } from "@/lib/http/route";
import { runOperations } from "@/lib/protocol/operations/runs";
import { listRuns } from "@/lib/runs/list";

export const GET = route(runOperations.listRuns, async ({ caller, query }) =>
  Response.json(await listRuns(caller, query)),
);
