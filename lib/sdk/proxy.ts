// HTTPS_PROXY, HTTP_PROXY and NO_PROXY, which Node 20 does not read by itself.
import { request as httpRequest, type RequestOptions } from "node:http";
import { BlockList, connect, isIP, type Socket } from "node:net";
import { codeOf, messageOf } from "./errors";

type Environment = Record<string, string | undefined>;

const LOOPBACK = "localhost 127.0.0.0/8 0.0.0.0 ::1 ::";

const bareHost = (url: URL) => url.hostname.replace(/^\[|\]$|\.$/g, "");
const portOf = (url: URL) => Number(url.port) || (url.protocol === "https:" ? 443 : 80);
const familyOf = (address: string) => (isIP(address) === 6 ? "ipv6" : "ipv4");
const proxyError = (code: string, message: string) => Object.assign(new Error(message), { code: `PROXY_${code}` });

/** An entry of NO_PROXY is `*`, a domain with all under it, an address or a CIDR range, and may end in a port. */
function covers(entry: string, target: URL): boolean {
  const [, name = entry, port] = /^\[(.+)\](?::(\d+))?$/.exec(entry) ?? /^([^:]+):(\d+)$/.exec(entry) ?? [];
  if (port && Number(port) !== portOf(target)) return false;
  if (name === "*") return true;
  const host = bareHost(target);
  if (!isIP(host)) return `.${host}`.endsWith(`.${name.replace(/^\*?\.|\.$/g, "")}`);
  const [network = "", bits] = name.split("/");
  const allBits = isIP(network) === 6 ? 128 : 32;
  if (!isIP(network) || (bits !== undefined && !(/^\d+$/.test(bits) && Number(bits) <= allBits))) return false;
  const range = new BlockList();
  range.addSubnet(network, Number(bits ?? allBits), familyOf(network));
  return range.check(host, familyOf(host));
}

/** The proxy that the environment names for an address, or null to connect directly. */
export function proxyFor(target: URL, env: Environment = process.env): URL | null {
  const read = (name: string) => (env[name.toLowerCase()] || env[name] || "").trim();
  const variable = target.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY";
  const given = read(variable);
  const exempt = `${LOOPBACK} ${read("NO_PROXY")}`.toLowerCase().match(/[^\s,]+/g) ?? [];
  if (!given || exempt.some((entry) => covers(entry, target))) return null;
  const url = given.includes("://") ? given : `http://${given}`;
  if (/^https?:/i.test(url) && URL.canParse(url)) return new URL(url);
  // Not quoted, since it may hold a password.
  throw proxyError(
    "URL_INVALID",
    `${variable} must look like http://HOST:PORT, or NO_PROXY must name ${target.hostname}`,
  );
}

function credentialsOf({ username, password }: URL): Record<string, string> {
  if (!username && !password) return {};
  // Not decodeURIComponent, which throws at a percent sign that was meant as one.
  const bytes = `${username}:${password}`.replace(/%([\da-f]{2})/gi, (_, hex) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  return { "proxy-authorization": `Basic ${Buffer.from(bytes, "latin1").toString("base64")}` };
}

const proxyRefusal = (proxy: URL, status: number) =>
  proxyError(`HTTP_${status}`, `the proxy at ${proxy.host} answered HTTP ${status}`);

export interface ProxyRoute {
  /** Added to a request's options, they make it use the connection to the proxy. */
  options: RequestOptions;
  /** The error for a status that is the proxy's own. The target has refused nothing, so the call may be repeated. */
  refusalFor(status: number): Error | null;
}

export interface ProxiedRequest {
  headers: Record<string, string>;
  signal?: AbortSignal;
  /** How long the connection may be silent, in milliseconds. */
  timeout?: number;
  unref?: boolean;
  /** The address that the proxy must connect to, in place of looking up the name. Only for HTTPS. */
  address?: string;
}

async function secure(url: URL, socket: Socket): Promise<Socket> {
  const host = bareHost(url);
  return (await import("node:tls")).connect({ socket, host, servername: isIP(host) ? undefined : host });
}

function openTunnel(socket: Socket, proxy: URL, authority: string): Promise<void> {
  const headers = { host: authority, connection: "keep-alive", ...credentialsOf(proxy) };
  return new Promise((resolve, reject) => {
    httpRequest({ method: "CONNECT", path: authority, headers, createConnection: () => socket })
      .on("connect", ({ statusCode = 0 }) => (statusCode === 200 ? resolve() : reject(proxyRefusal(proxy, statusCode))))
      .on("error", reject)
      .end();
  });
}

/** Connects through a proxy, for one request to `target`. */
export async function throughProxy(proxy: URL, target: URL, request: ProxiedRequest): Promise<ProxyRoute> {
  const { headers, signal, timeout = 0, address = bareHost(target) } = request;
  const isHttps = target.protocol === "https:";
  signal?.throwIfAborted();
  const plain = connect({ host: bareHost(proxy), port: portOf(proxy) });
  if (request.unref) plain.unref();
  const giveUp = () => plain.destroy(Object.assign(new Error("no reply in time"), { code: "ETIMEDOUT" }));
  plain.setTimeout(timeout, giveUp);
  signal?.addEventListener("abort", giveUp);
  try {
    await new Promise((resolve, reject) => plain.on("connect", resolve).on("error", reject));
    let socket = proxy.protocol === "https:" ? await secure(proxy, plain) : plain;
    if (isHttps) {
      await openTunnel(socket, proxy, `${isIP(address) === 6 ? `[${address}]` : address}:${portOf(target)}`);
      socket = await secure(target, socket);
    }
    plain.setTimeout(0, giveUp);
    socket.setTimeout(timeout);
    const common = { agent: undefined, createConnection: () => socket, defaultPort: isHttps ? 443 : 80 };
    if (isHttps) return { options: common, refusalFor: () => null };
    // Most proxies open a tunnel only to port 443, so plain HTTP is handed to the proxy with its whole address.
    const path = target.origin + target.pathname + target.search;
    return {
      options: { ...common, path, headers: { ...headers, ...credentialsOf(proxy) } },
      refusalFor: (status) => (status === 403 || status === 407 ? proxyRefusal(proxy, status) : null),
    };
  } catch (error) {
    plain.destroy();
    if (codeOf(error)?.startsWith("PROXY_")) throw error;
    throw proxyError(codeOf(error) ?? "FAILED", `the proxy at ${proxy.host} failed: ${messageOf(error)}`);
  } finally {
    signal?.removeEventListener("abort", giveUp);
  }
}
