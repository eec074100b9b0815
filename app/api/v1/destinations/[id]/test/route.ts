import { notifyOperations } from "@/lib/protocol/operations/notify";
import { route } from "@/lib/server/http/route";
import { withId } from "@/lib/server/notify/destinations";
import { sendTest } from "@/lib/server/notify/send-test";
import { notFound } from "@/lib/server/platform/problem";

export const POST = route(notifyOperations.testDestination, async ({ ctx, params }) => {
  const delivery = await sendTest(ctx, withId(params.id));
  return delivery ? Response.json(delivery) : notFound("destination");
});
