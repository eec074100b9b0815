import { notifyOperations } from "@/lib/protocol/operations/notify";
import { route } from "@/lib/server/http/route";
import { sendTest } from "@/lib/server/notify/send-test";
import { notSubscribed, thisDevice } from "@/lib/server/notify/subscribe";

export const POST = route(notifyOperations.testPush, async ({ ctx }) => {
  const delivery = await sendTest(ctx, thisDevice(ctx.caller));
  return delivery ? Response.json(delivery) : notSubscribed();
});
