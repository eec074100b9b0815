import { notifyOperations } from "@/lib/protocol/operations/notify";
import { route } from "@/lib/server/http/route";
import { mutingOf, setMuted } from "@/lib/server/notify/mute";
import { notFound } from "@/lib/server/platform/problem";

export const GET = route(notifyOperations.getMuting, async ({ ctx, params }) => {
  const muting = await mutingOf(ctx, params.id);
  return muting ? Response.json(muting) : notFound("run");
});

export const PUT = route(notifyOperations.muteRun, async ({ ctx, params }) => {
  const muting = await setMuted(ctx, params.id, true);
  return muting ? Response.json(muting) : notFound("run");
});

export const DELETE = route(notifyOperations.unmuteRun, async ({ ctx, params }) => {
  const muting = await setMuted(ctx, params.id, false);
  return muting ? Response.json(muting) : notFound("run");
});
