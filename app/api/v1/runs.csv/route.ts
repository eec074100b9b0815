import { historyOperations } from "@/lib/protocol/operations/history";
import { RUN_COLUMNS } from "@/lib/server/history/columns";
import { csvOf } from "@/lib/server/history/csv";
import { everyPage } from "@/lib/server/history/every-page";
import { download } from "@/lib/server/http/download";
import { route } from "@/lib/server/http/route";
import { listRuns } from "@/lib/server/runs/list";
import { withShares } from "@/lib/server/spend/family-cost";

export const GET = route(historyOperations.exportRuns, ({ ctx, query }) => {
  const pages = everyPage(async (page) => {
    const { items, next } = await listRuns(ctx, { ...query, ...page });
    return { items: await withShares(ctx, items), next };
  });
  return download(ctx, "runs", "csv", csvOf(RUN_COLUMNS, pages));
});
