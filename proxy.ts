import { type NextRequest, NextResponse } from "next/server";
import { FILTER_COOKIE } from "@/lib/present/project-filter";

/** Gives each page a content security policy with its own nonce, and notes the project filter of Now. Access is checked by the pages, not here. */
export function proxy(request: NextRequest): NextResponse {
  const nonce = btoa(crypto.randomUUID());
  const isDev = process.env.NODE_ENV === "development";
  const policy = [
    "default-src 'self'",
    // In development React rebuilds the server's stack traces with `eval`, and Next's overlay has inline styles.
    `script-src 'self' 'nonce-${nonce}' 'strict-dynamic'${isDev ? " 'unsafe-eval'" : ""}`,
    `style-src 'self' ${isDev ? "'unsafe-inline'" : `'nonce-${nonce}'`}`,
    "img-src 'self' data:",
    "worker-src 'self'",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
  const headers = new Headers(request.headers);
  // Next reads the nonce from the request's copy.
  headers.set("content-security-policy", policy);
  headers.set("x-loopwatch-path", request.nextUrl.pathname + request.nextUrl.search);
  const response = NextResponse.next({ request: { headers } });
  response.headers.set("content-security-policy", policy);
  const { pathname, searchParams } = request.nextUrl;
  const filter = searchParams.get("project")?.slice(0, 200) ?? "";
  if (pathname === "/" && filter !== (request.cookies.get(FILTER_COOKIE)?.value ?? "")) {
    response.cookies.set(FILTER_COOKIE, filter, { httpOnly: true, sameSite: "lax" });
  }
  return response;
}

// Not the API: Next buffers, and cuts short, the body of a request that passes through here.
export const config = { matcher: "/((?!api/|v1/|mcp$|_next/static/|icons/).*)" };
