import http from "node:http";
import https from "node:https";
import type { LookupFunction } from "node:net";

export const TIMEOUT_MS = 15_000;
const KEPT_CHARS = 1000;

export interface Post {
  url: string;
  headers: Record<string, string>;
  body: string | Buffer;
  lookup?: LookupFunction;
}

export interface Reply {
  status: number;
  retryAfter: string | undefined;
  /** Its start only. It may echo a secret, so it is never stored or shown. */
  body: string;
}

/** One POST. Not `fetch`, which cannot vet the address that it connects to. It never follows a redirect. */
export function post({ url, headers, body, lookup }: Post): Promise<Reply> {
  const target = new URL(url);
  const options = {
    method: "POST",
    headers: { "content-type": "application/json", "user-agent": "Loopwatch", ...headers },
    agent: false,
    lookup,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  };
  return new Promise((resolve, reject) => {
    const request = (target.protocol === "https:" ? https : http).request(target, options, (response) => {
      const reply = { status: response.statusCode ?? 0, retryAfter: response.headers["retry-after"], body: "" };
      // The status has come, so a body that breaks off changes nothing.
      request.off("error", reject).on("error", () => resolve(reply));
      response.on("close", () => resolve(reply)).on("error", () => resolve(reply));
      response.on("data", (chunk) => {
        reply.body += chunk;
        if (reply.body.length > KEPT_CHARS) response.destroy();
      });
    });
    request.on("error", reject).end(body);
  });
}
