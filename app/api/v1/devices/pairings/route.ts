import { createPairing } from "@/lib/access/pairing";
import { addressesFor } from "@/lib/devices/addresses";
import { problem } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { deviceOperations } from "@/lib/protocol/operations/devices";
import { phoneUrl } from "@/lib/protocol/present/reach";

export const POST = route(deviceOperations.createPairing, async ({ caller, request }) => {
  // The session that a token made would outlive the token's revocation.
  if (caller.via.kind === "token") {
    return problem(409, "needs_browser", "A token cannot pair a device. Sign in, and open Settings → Pair a phone.");
  }
  return Response.json(await createPairing(caller.via.id, phoneUrl(addressesFor(request.headers))), { status: 201 });
});
