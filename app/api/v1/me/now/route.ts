import { accessOperations } from "@/lib/protocol/operations/access";
import { chooseNow } from "@/lib/server/access/own-account";
import { route } from "@/lib/server/http/route";

export const PATCH = route(accessOperations.chooseNow, async ({ ctx, body }) => {
  await chooseNow(ctx, body.shows);
  return Response.json(body);
});
