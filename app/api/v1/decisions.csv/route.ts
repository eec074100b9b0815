import { historyOperations } from "@/lib/protocol/operations/history";
import { DECISION_COLUMNS } from "@/lib/server/history/columns";
import { csvOf } from "@/lib/server/history/csv";
import { listDecisions } from "@/lib/server/history/decisions";
import { everyPage } from "@/lib/server/history/every-page";
import { download } from "@/lib/server/http/download";
import { route } from "@/lib/server/http/route";

export const GET = route(historyOperations.exportDecisions, ({ ctx, query }) => {
  const pages = everyPage((page) => listDecisions(ctx, { ...query, ...page }));
  return download(ctx, "decisions", "csv", csvOf(DECISION_COLUMNS, pages));
});
