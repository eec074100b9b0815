/** From where an address can be opened, as far as the address alone tells. */
export type Reach = "machine" | "lan" | "tailnet" | "internet";

const REACHES: [Reach, RegExp][] = [
  ["machine", /^(127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|(.+\.)?localhost)$/],
  ["tailnet", /^100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7])\.\d+\.\d+$|^\[fd7a:115c:a1e0:|\.ts\.net$/],
  ["lan", /^(10\.\d+|192\.168|172\.(1[6-9]|2\d|3[01])|169\.254)\.\d+\.\d+$|^\[(f[cd]..|fe80):/],
  ["lan", /^[^.:]+$|\.(local|lan|home|home\.arpa|internal|localdomain|test|fritz\.box)$/],
];

export function reachOf(url: string): Reach {
  const host = new URL(url).hostname.replace(/\.$/, "");
  return REACHES.find(([, pattern]) => pattern.test(host))?.[0] ?? "internet";
}

export interface Addresses {
  publicUrl: string | null;
  /** The one in the browser's address bar. */
  visited: string;
  /** The server's own on its network, if it listens there. */
  onNetwork: string | null;
}

/** The address to hand to a phone, to which `localhost` is the phone itself. */
export function phoneUrl({ publicUrl, visited, onNetwork }: Addresses): string {
  return [publicUrl, visited, onNetwork].find((url) => url && reachOf(url) !== "machine") ?? visited;
}
