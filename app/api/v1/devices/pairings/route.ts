import { phoneUrl } from "@/lib/present/reach";
import { deviceOperations } from "@/lib/protocol/operations/devices";
import { createPairing } from "@/lib/server/access/pairing";
import { addressesFor } from "@/lib/server/devices/addresses";
import { route } from "@/lib/server/http/route";
import { problem } from "@/lib/server/platform/problem";

export const POST = route(deviceOperations.createPairing, async ({ ctx, request }) => {
  // The session that a token made would outlive the token's revocation.
  if (ctx.caller.via.kind === "token") {
    return problem(409, "needs_browser", "A token cannot pair a device. Sign in, and open Settings → Pair a phone.");
  }
  const url = phoneUrl(addressesFor(ctx, request.headers));
  return Response.json(await createPairing(ctx, { sessionId: ctx.caller.via.id }, url), { status: 201 });
});
