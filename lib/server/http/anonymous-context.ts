import type { Anonymous } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { serverContext } from "@/lib/server/context/current";
import type { IncomingHeaders } from "@/lib/server/platform/incoming";
import { baseUrlOf } from "@/lib/server/platform/origin";

/** The context in which every request begins, before its caller is known. */
export function anonymousContext(headers: IncomingHeaders, server = serverContext()): Context<Anonymous> {
  return { ...server, caller: { kind: "anonymous", baseUrl: baseUrlOf(server.config, headers) } };
}
