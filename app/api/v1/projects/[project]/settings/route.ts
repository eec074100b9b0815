import { limitOperations } from "@/lib/protocol/operations/limits";
import { route } from "@/lib/server/http/route";
import { followSharedDestinations } from "@/lib/server/notify/allow-destinations";
import { notFound } from "@/lib/server/platform/problem";
import { changeSettings, settingsOf } from "@/lib/server/projects/settings";

export const GET = route(limitOperations.getSettings, async ({ ctx, params }) => {
  const settings = await settingsOf(ctx, params.project);
  return settings ? Response.json(settings) : notFound("project");
});

export const PATCH = route(limitOperations.changeSettings, async ({ ctx, params, body }) => {
  const settings = await changeSettings(ctx, params.project, body, followSharedDestinations);
  return settings ? Response.json(settings) : notFound("project");
});
