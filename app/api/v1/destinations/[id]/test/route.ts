import { notFound } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { withId } from "@/lib/notify/destinations";
import { sendTest } from "@/lib/notify/send-test";
import { notifyOperations } from "@/lib/protocol/operations/notify";

export const POST = route(notifyOperations.testDestination, async ({ params }) => {
  const delivery = await sendTest(withId(params.id));
  return delivery ? Response.json(delivery) : notFound("destination");
});
