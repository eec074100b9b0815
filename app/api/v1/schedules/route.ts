import { insightOperations } from "@/lib/protocol/operations/insights";
import { route } from "@/lib/server/http/route";
import { createSchedule, listSchedules } from "@/lib/server/schedules/manage";

export const GET = route(insightOperations.listSchedules, async ({ ctx, query }) =>
  Response.json(await listSchedules(ctx, query)),
);

export const POST = route(insightOperations.createSchedule, async ({ ctx, body }) =>
  Response.json(await createSchedule(ctx, body), { status: 201 }),
);
