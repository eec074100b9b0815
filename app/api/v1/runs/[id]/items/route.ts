import { runOperations } from "@/lib/protocol/operations/runs";
import { route } from "@/lib/server/http/route";
import { pageOfAll } from "@/lib/server/platform/paging";
import { notFound } from "@/lib/server/platform/problem";
import { listItems } from "@/lib/server/runs/items";
import { currentRunId } from "@/lib/server/runs/read";

export const GET = route(runOperations.listItems, async ({ ctx, params, query }) => {
  const id = await currentRunId(ctx, params.id);
  return id ? Response.json(pageOfAll(await listItems(ctx, id), query)) : notFound("run");
});
