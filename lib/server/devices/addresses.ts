import type { Addresses } from "@/lib/present/reach";
import type { Context } from "@/lib/server/context/context";
import type { IncomingHeaders } from "@/lib/server/platform/incoming";
import { visitedOrigin } from "@/lib/server/platform/origin";
import { ownNetworkUrl } from "./network-address";

/** A proxy may hide the host name or its port, but a write carries the browser's own origin. */
export function addressesFor(ctx: Context, headers: IncomingHeaders): Addresses {
  const origin = headers.get("origin") ?? "";
  const visited =
    /^https?:/.test(origin) && URL.canParse(origin) ? new URL(origin).origin : visitedOrigin(ctx.config, headers);
  return { publicUrl: ctx.config.publicUrl, visited, onNetwork: ownNetworkUrl(ctx) };
}
