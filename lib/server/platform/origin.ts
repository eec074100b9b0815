import type { Config } from "./config";
import type { IncomingHeaders } from "./incoming";

const first = (headers: IncomingHeaders, name: string) => headers.get(name)?.split(",")[0]?.trim();

export const isHttps = (headers: IncomingHeaders) => first(headers, "x-forwarded-proto") === "https";

/** The address that the caller used. `request.url` holds only the address that the server is bound to. */
export function visitedOrigin(config: Config, headers: IncomingHeaders): string {
  const url = `${isHttps(headers) ? "https" : "http"}://${first(headers, "x-forwarded-host") ?? headers.get("host")}`;
  return URL.canParse(url) ? new URL(url).origin : config.localUrl;
}

/** The base of links in replies. */
export const baseUrlOf = (config: Config, headers: IncomingHeaders) =>
  config.publicUrl ?? visitedOrigin(config, headers);

/** Whether a write that carries a cookie came from one of our own pages. */
export function isSameOrigin({ publicUrl }: Config, headers: IncomingHeaders): boolean {
  const origin = headers.get("origin");
  const site = headers.get("sec-fetch-site");
  if (!origin || !URL.canParse(origin) || (site !== null && site !== "same-origin")) return false;
  const hosts = [headers.get("host"), first(headers, "x-forwarded-host"), publicUrl && new URL(publicUrl).host];
  // A proxy may hide the host name. Our pages also send this header, which another origin's cannot without CORS.
  return hosts.includes(new URL(origin).host) || headers.get("x-loopwatch-origin") === origin;
}
