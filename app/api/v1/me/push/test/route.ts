import { route } from "@/lib/http/route";
import { sendTest } from "@/lib/notify/send-test";
import { notSubscribed, thisDevice } from "@/lib/notify/subscribe";
import { notifyOperations } from "@/lib/protocol/operations/notify";

export const POST = route(notifyOperations.testPush, async ({ caller }) => {
  const delivery = await sendTest(thisDevice(caller));
  return delivery ? Response.json(delivery) : notSubscribed();
});
