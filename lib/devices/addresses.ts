import { visitedOrigin } from "@/lib/http/origin";
import type { Addresses } from "@/lib/protocol/present/reach";
import { serverConfig } from "@/lib/server/config";
import { ownNetworkUrl } from "./network-address";

/** A proxy may hide the host name or its port, but a write carries the browser's own origin. */
export function addressesFor(headers: Headers): Addresses {
  const origin = headers.get("origin") ?? "";
  const visited = /^https?:/.test(origin) && URL.canParse(origin) ? new URL(origin).origin : visitedOrigin(headers);
  return { publicUrl: serverConfig().publicUrl, visited, onNetwork: ownNetworkUrl() };
}
