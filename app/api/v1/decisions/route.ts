import { listDecisions } from "@/lib/history/decisions";
import { route } from "@/lib/http/route";
import { historyOperations } from "@/lib/protocol/operations/history";

export const GET = route(historyOperations.listDecisions, async ({ caller, query }) =>
  Response.json(await listDecisions(caller, query)),
);
