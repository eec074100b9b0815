import { signOutDevice } from "@/lib/devices/sign-out";
import { notFound } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { deviceOperations } from "@/lib/protocol/operations/devices";

export const DELETE = route(deviceOperations.signOutDevice, async ({ caller, params }) => {
  const device = await signOutDevice(caller, params.id);
  return device ? Response.json(device) : notFound("device");
});
