import { notFound } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { mutingOf, setMuted } from "@/lib/notify/mute";
import { notifyOperations } from "@/lib/protocol/operations/notify";

export const GET = route(notifyOperations.getMuting, async ({ params }) => {
  const muting = await mutingOf(params.id);
  return muting ? Response.json(muting) : notFound("run");
});

export const PUT = route(notifyOperations.muteRun, async ({ caller, params }) => {
  const muting = await setMuted(caller, params.id, true);
  return muting ? Response.json(muting) : notFound("run");
});

export const DELETE = route(notifyOperations.unmuteRun, async ({ caller, params }) => {
  const muting = await setMuted(caller, params.id, false);
  return muting ? Response.json(muting) : notFound("run");
});
