import { runOperations } from "@/lib/protocol/operations/runs";
import { route } from "@/lib/server/http/route";
import { listRuns } from "@/lib/server/runs/list";

export const GET = route(runOperations.listRuns, async ({ ctx, query }) => Response.json(await listRuns(ctx, query)));
