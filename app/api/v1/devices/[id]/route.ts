import { deviceOperations } from "@/lib/protocol/operations/devices";
import { signOutDevice } from "@/lib/server/devices/sign-out";
import { route } from "@/lib/server/http/route";
import { notFound } from "@/lib/server/platform/problem";

export const DELETE = route(deviceOperations.signOutDevice, async ({ ctx, params }) => {
  const device = await signOutDevice(ctx, params.id);
  return device ? Response.json(device) : notFound("device");
});
