import { RUN_COLUMNS } from "@/lib/history/columns";
import { csvOf } from "@/lib/history/csv";
import { everyPage } from "@/lib/history/every-page";
import { download } from "@/lib/http/download";
import { route } from "@/lib/http/route";
import { historyOperations } from "@/lib/protocol/operations/history";
import { listRuns } from "@/lib/runs/list";

export const GET = route(historyOperations.exportRuns, ({ caller, query }) => {
  const pages = everyPage((page) => listRuns(caller, { ...query, ...page }));
  return download("runs", "csv", csvOf(RUN_COLUMNS, pages));
});
