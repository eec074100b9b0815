import { historyOperations } from "@/lib/protocol/operations/history";
import { listDecisions } from "@/lib/server/history/decisions";
import { route } from "@/lib/server/http/route";

export const GET = route(historyOperations.listDecisions, async ({ ctx, query }) =>
  Response.json(await listDecisions(ctx, query)),
);
