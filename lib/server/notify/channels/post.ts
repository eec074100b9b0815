import http from "node:http";
import https from "node:https";
import type { LookupFunction } from "node:net";
import { proxyFor, throughProxy } from "@/lib/sdk/proxy";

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
  /** Its start only. It may echo a secret, so only what `withoutSecrets` leaves is stored or shown. */
  body: string;
}

/** The browsers' own push services. No user can make these names lead elsewhere, and a proxy may allow them only by name. */
const PUSH_SERVICE = /^fcm\.googleapis\.com$|\.(?:push\.apple\.com|push\.services\.mozilla\.com|notify\.windows\.com)$/;

/** A proxy would look the name up unchecked, so it is given an address that `lookup` has passed. */
function vettedAddress({ hostname }: URL, lookup: LookupFunction | undefined): Promise<string> | undefined {
  if (!lookup || PUSH_SERVICE.test(hostname)) return undefined;
  return new Promise((resolve, reject) =>
    lookup(hostname.replace(/^\[|\]$/g, ""), {}, (error, address) =>
      error ? reject(error) : resolve(String(address)),
    ),
  );
}

/** One POST. Not `fetch`, which cannot vet the address that it connects to. It never follows a redirect. */
export async function post({ url, headers, body, lookup }: Post): Promise<Reply> {
  const target = new URL(url);
  const options = {
    method: "POST",
    headers: { "content-type": "application/json", "user-agent": "Loopwatch", ...headers },
    agent: false,
    lookup,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  };
  const proxy = proxyFor(target);
  const route =
    proxy && (await throughProxy(proxy, target, { ...options, address: await vettedAddress(target, lookup) }));
  return new Promise((resolve, reject) => {
    const request = (target.protocol === "https:" ? https : http).request(
      target,
      { ...options, ...route?.options },
      (response) => {
        const reply = { status: response.statusCode ?? 0, retryAfter: response.headers["retry-after"], body: "" };
        // A 403 may be the receiver's own, and its body then says why.
        const refusal = reply.status === 407 && route?.refusalFor(reply.status);
        if (refusal) reject(refusal);
        // The status has come, so a body that breaks off changes nothing.
        request.off("error", reject).on("error", () => resolve(reply));
        response.on("close", () => resolve(reply)).on("error", () => resolve(reply));
        response.on("data", (chunk) => {
          reply.body += chunk;
          if (reply.body.length > KEPT_CHARS) response.destroy();
        });
      },
    );
    request.on("error", reject).end(body);
  });
}
