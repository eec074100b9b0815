import { createServer, type IncomingMessage, request } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import { onTestFinished } from "vitest";

type Call = { method: string; path: string; body: string; authorization?: string };

interface Faults {
  /** Answers in the server's place, or never answers. */
  intercept?: (call: Call) => { status: number; headers?: Record<string, string> } | "hang" | undefined;
  /** Holds each call back for this long. */
  delayMs?: number;
  /** Cuts the connection after the server has acted. */
  dropReply?: (call: Call, reply: string, head: IncomingMessage) => boolean;
}

/** A loopback proxy in front of a test's server. Its faults can be changed while it runs. */
export async function startProxy(target: { url: string }, faults: Faults = {}) {
  const server = createServer(async (incoming, outgoing) => {
    try {
      const sent = await buffer(incoming);
      const text = String(incoming.headers["content-encoding"] === "gzip" ? gunzipSync(sent) : sent);
      const { authorization } = incoming.headers;
      const call = { method: incoming.method ?? "", path: incoming.url ?? "", body: text, authorization };
      const instead = faults.intercept?.(call);
      if (instead === "hang") return;
      if (instead) return void outgoing.writeHead(instead.status, instead.headers).end();
      if (faults.delayMs) await sleep(faults.delayMs);
      const reply = await new Promise<IncomingMessage>((resolve, reject) => {
        const options = { method: call.method, headers: incoming.headers, agent: false };
        const upstream = request(target.url + call.path, options, resolve).on("error", reject);
        outgoing.on("close", () => upstream.destroy());
        upstream.end(sent);
      });
      const body = await buffer(reply);
      if (faults.dropReply?.(call, String(body), reply)) outgoing.destroy();
      else outgoing.writeHead(reply.statusCode ?? 502, reply.headers).end(body);
    } catch {
      outgoing.destroy();
    }
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    faults,
    cutConnections: () => server.closeAllConnections(),
  };
}
