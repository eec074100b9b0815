import { route } from "@/lib/http/route";
import { insightOperations } from "@/lib/protocol/operations/insights";
import { listOpenLapses } from "@/lib/schedules/lapses";

export const GET = route(insightOperations.listLapses, async ({ query }) => Response.json(await listOpenLapses(query)));
