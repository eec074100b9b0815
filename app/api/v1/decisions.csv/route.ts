import { DECISION_COLUMNS } from "@/lib/history/columns";
import { csvOf } from "@/lib/history/csv";
import { listDecisions } from "@/lib/history/decisions";
import { everyPage } from "@/lib/history/every-page";
import { download } from "@/lib/http/download";
import { route } from "@/lib/http/route";
import { historyOperations } from "@/lib/protocol/operations/history";

export const GET = route(historyOperations.exportDecisions, ({ caller, query }) => {
  const pages = everyPage((page) => listDecisions(caller, { ...query, ...page }));
  return download("decisions", "csv", csvOf(DECISION_COLUMNS, pages));
});
