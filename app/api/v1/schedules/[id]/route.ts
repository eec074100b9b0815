import { insightOperations } from "@/lib/protocol/operations/insights";
import { route } from "@/lib/server/http/route";
import { notFound } from "@/lib/server/platform/problem";
import { deleteSchedule } from "@/lib/server/schedules/manage";

export const DELETE = route(insightOperations.deleteSchedule, async ({ ctx, params }) =>
  (await deleteSchedule(ctx, params.id)) ? new Response(null, { status: 204 }) : notFound("schedule"),
);
