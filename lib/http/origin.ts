import { serverConfig } from "@/lib/server/config";

const first = (headers: Headers, name: string) => headers.get(name)?.split(",")[0]?.trim();

export const isHttps = (headers: Headers) => first(headers, "x-forwarded-proto") === "https";

/** The address that the caller used. `request.url` holds only the address that the server is bound to. */
export function visitedOrigin(headers: Headers): string {
  const url = `${isHttps(headers) ? "https" : "http"}://${first(headers, "x-forwarded-host") ?? headers.get("host")}`;
  return URL.canParse(url) ? new URL(url).origin : serverConfig().localUrl;
}

/** The base of links in replies. */
export const baseUrlOf = (headers: Headers) => serverConfig().publicUrl ?? visitedOrigin(headers);

/** Whether a write that carries a cookie came from one of our own pages. */
export function isSameOrigin(headers: Headers): boolean {
  const origin = headers.get("origin");
  const site = headers.get("sec-fetch-site");
  if (!origin || !URL.canParse(origin) || (site !== null && site !== "same-origin")) return false;
  const { publicUrl } = serverConfig();
  const hosts = [headers.get("host"), first(headers, "x-forwarded-host"), publicUrl && new URL(publicUrl).host];
  // A proxy may hide the host name. Our pages also send this header, which another origin's cannot without CORS.
  return hosts.includes(new URL(origin).host) || headers.get("x-loopwatch-origin") === origin;
}
