import { route } from "@/lib/http/route";
import { insightOperations } from "@/lib/protocol/operations/insights";
import { createSchedule, listSchedules } from "@/lib/schedules/manage";

export const GET = route(insightOperations.listSchedules, async ({ query }) =>
  Response.json(await listSchedules(query)),
);

export const POST = route(insightOperations.createSchedule, async ({ caller, body }) =>
  Response.json(await createSchedule(caller, body), { status: 201 }),
);
