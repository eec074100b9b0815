import { insightOperations } from "@/lib/protocol/operations/insights";
import { route } from "@/lib/server/http/route";
import { listOpenLapses } from "@/lib/server/schedules/lapses";

export const GET = route(insightOperations.listLapses, async ({ ctx, query }) =>
  Response.json(await listOpenLapses(ctx, query)),
);
