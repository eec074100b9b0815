import { notFound } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { changeSettings, settingsOf } from "@/lib/projects/settings";
import { limitOperations } from "@/lib/protocol/operations/limits";

export const GET = route(limitOperations.getSettings, async ({ params }) => {
  const settings = await settingsOf(params.project);
  return settings ? Response.json(settings) : notFound("project");
});

export const PATCH = route(limitOperations.changeSettings, async ({ caller, params, body }) => {
  const settings = await changeSettings(caller, params.project, body);
  return settings ? Response.json(settings) : notFound("project");
});
