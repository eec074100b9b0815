import { type NextRequest, NextResponse } from "next/server";

/** Gives each page a content security policy with its own nonce. Access is checked by the pages, not here. */
export function proxy(request: NextRequest): NextResponse {
  const nonce = btoa(crypto.randomUUID());
  const policy = [
    "default-src 'self'",
    `script-src 'self' 'nonce-${nonce}' 'strict-dynamic'${process.env.NODE_ENV === "development" ? " 'unsafe-eval'" : ""}`,
    `style-src 'self' 'nonce-${nonce}'`,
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
  return response;
}

// Not the API: Next buffers, and cuts short, the body of a request that passes through here.
export const config = { matcher: "/((?!api/|v1/|mcp$|_next/static/|icons/).*)" };
