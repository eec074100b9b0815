import dns from "node:dns";
import { BlockList, isIP, type LookupFunction } from "node:net";
import type { Config } from "@/lib/server/platform/config";

function ranges(family: "ipv4" | "ipv6", list: string): BlockList {
  const all = new BlockList();
  for (const [network = "", bits] of list.split(" ").map((range) => range.split("/"))) {
    all.addSubnet(network, Number(bits), family);
  }
  return all;
}

const SPECIAL_V4 = ranges(
  "ipv4",
  "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24 " +
    "192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3",
);
const GLOBAL_V6 = ranges("ipv6", "2000::/3");
/** Tunnels that wrap an IPv4 address, and ranges for documentation. */
const SPECIAL_V6 = ranges("ipv6", "2001::/23 2001:db8::/32 2002::/16 3fff::/20");
const LOCAL_NAME = /\.(localhost|local|localdomain|internal|lan|home|arpa)$/;

export function isPublicAddress(address: string): boolean {
  if (isIP(address) === 4) return !SPECIAL_V4.check(address, "ipv4");
  return isIP(address) === 6 && GLOBAL_V6.check(address, "ipv6") && !SPECIAL_V6.check(address, "ipv6");
}

/** Anyone who can sign in names their own endpoint, so it must not lead into the server's network. */
export function isPublicHttps(endpoint: string): boolean {
  if (!URL.canParse(endpoint)) return false;
  const { protocol, hostname, username, password } = new URL(endpoint);
  if (protocol !== "https:" || username || password) return false;
  const host = hostname.replace(/^\[|\]$|\.+$/g, "");
  return isIP(host) ? isPublicAddress(host) : host.includes(".") && !LOCAL_NAME.test(host);
}

/** The one origin that the operator exempts, for a push service of their own. */
export const isTrusted = (config: Config, endpoint: string) => new URL(endpoint).origin === config.pushTrustedOrigin;

export const notPublic = () => Object.assign(new Error("The endpoint is not public."), { code: "NOT_PUBLIC" });

/** The socket connects to the very addresses that were checked, so a name cannot change its answer in between. */
export const publicLookup: LookupFunction = (hostname, options, done) => {
  dns.lookup(hostname, { ...options, all: true }, (error, found) => {
    if (error) return done(error, []);
    const [first] = found;
    if (!first || !found.every(({ address }) => isPublicAddress(address))) return done(notPublic(), []);
    return options.all ? done(null, found) : done(null, first.address, first.family);
  });
};
