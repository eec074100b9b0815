import { networkInterfaces } from "node:os";
import { reachOf } from "@/lib/present/reach";
import type { Context } from "@/lib/server/context/context";
import { localUrlOf } from "@/lib/server/platform/config";

type Interfaces = Record<string, { address: string; family: string }[] | undefined>;

/** Bridges of containers and virtual machines, which no phone is on. */
const HOST_ONLY =
  /^(docker|br-|veth(?!ernet)|virbr|vmnet|vboxnet|lx[cd]br|cni|podman|bridge\d)|wsl|default switch|virtualbox|vmware/i;
const TUNNEL = /^(u?tun|tap|wg|zt|ppp|tailscale)/i;

/** The address of a server bound to `host` that a phone is likeliest to reach. Null: it listens on no network. */
export function networkUrl(host: string, port: number, interfaces: Interfaces): string | null {
  if (host !== "0.0.0.0" && host !== "::") {
    const url = localUrlOf(host, port);
    return URL.canParse(url) && reachOf(url) !== "machine" ? url : null;
  }
  const candidates = Object.entries(interfaces)
    .filter(([name]) => !HOST_ONLY.test(name))
    .flatMap(([name, all = []]) => all.map((one) => ({ ...one, name, url: localUrlOf(one.address, port) })))
    .filter(({ family, address }) => family === "IPv4" && !/^(127|169\.254)\./.test(address));
  const rank = ({ name, url }: { name: string; url: string }) =>
    TUNNEL.test(name) ? 2 : reachOf(url) === "lan" ? 0 : 1;
  return candidates.sort((a, b) => rank(a) - rank(b))[0]?.url ?? null;
}

/** Read each time, since a laptop moves between networks. */
export function ownNetworkUrl(ctx: Context): string | null {
  const { host, port } = ctx.config;
  try {
    return networkUrl(host, port, networkInterfaces());
  } catch {
    // Some sandboxes refuse to list the interfaces.
    return networkUrl(host, port, {});
  }
}
