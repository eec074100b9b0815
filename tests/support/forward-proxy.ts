import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import https from "node:https";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";
import { selfSigned } from "./certificate";
import { removeFolder, tempFolder } from "./process";

/** A reserved name that no DNS knows, so only the proxy can reach it. */
export const BEHIND_PROXY = "loopwatch.test";

/** An outgoing proxy that wants a password. Whatever it is asked for, it connects to `origin`, on loopback. */
export async function startForwardProxy(origin: string) {
  const folder = tempFolder("proxy");
  const { key, cert } = selfSigned(folder, BEHIND_PROXY);
  const asked: string[] = [];
  const isAllowed = ({ method, url, headers }: http.IncomingMessage) => {
    asked.push(`${method} ${url}`);
    return headers["proxy-authorization"] === `Basic ${btoa("me:p@ss")}`;
  };
  const forward: http.RequestListener = (request, response) => {
    const { pathname, search } = new URL(request.url ?? "", origin);
    const { method, headers } = request;
    const onward = http.request(origin + pathname + search, { method, headers, agent: false }, (reply) => {
      reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers));
    });
    response.on("close", () => onward.destroy());
    request.pipe(onward.on("error", () => response.destroy()));
  };
  const tunnelEnd = https.createServer({ key: fs.readFileSync(key), cert: fs.readFileSync(cert) }, forward);
  const proxy = http.createServer((request, response) =>
    isAllowed(request) ? forward(request, response) : response.writeHead(407).end(),
  );
  proxy.on("connect", (request, socket) => {
    socket.on("error", () => {});
    if (!isAllowed(request)) return void socket.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
    socket.write("HTTP/1.1 200 Connection established\r\n\r\n");
    tunnelEnd.emit("connection", socket);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    proxy.close().closeAllConnections();
    removeFolder(folder);
  });
  const url = `http://me:p%40ss@127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  return { url, asked, env: { HTTP_PROXY: url, HTTPS_PROXY: url, NODE_EXTRA_CA_CERTS: cert, SSL_CERT_FILE: cert } };
}
