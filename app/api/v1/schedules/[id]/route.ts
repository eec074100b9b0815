import { notFound } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { insightOperations } from "@/lib/protocol/operations/insights";
import { deleteSchedule } from "@/lib/schedules/manage";

export const DELETE = route(insightOperations.deleteSchedule, async ({ caller, params }) =>
  (await deleteSchedule(caller, params.id)) ? new Response(null, { status: 204 }) : notFound("schedule"),
);
