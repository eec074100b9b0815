import { isIP } from "node:net";
import type { Config } from "@/lib/server/platform/config";
import { problem } from "@/lib/server/platform/problem";

function isOwnOrigin({ publicUrl }: Config, origin: string, visitedHost: string | null): boolean {
  if (!URL.canParse(origin)) return false;
  if (publicUrl && origin === new URL(publicUrl).origin) return true;
  const { host, hostname } = new URL(origin);
  // After DNS rebinding a foreign name is in the Host header too, so only what no DNS answers for counts.
  return host === visitedHost && (hostname === "localhost" || isIP(hostname.replace(/^\[|\]$/g, "")) !== 0);
}

/** The 403 that MCP requires for a call from another site's page. Clients other than browsers send no `Origin`. */
export function refuseForeignOrigin(config: Config, headers: Headers): Response | null {
  const origin = headers.get("origin");
  if (origin === null || isOwnOrigin(config, origin, headers.get("host"))) return null;
  return problem(403, "foreign_origin", "The Origin header must be absent, or be this server's public address.");
}
