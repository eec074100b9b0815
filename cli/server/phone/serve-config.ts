import { z } from "zod";

/** `Web` and `AllowFunnel` are keyed by NAME:PORT. */
const listeners = z.object({
  TCP: z.record(z.string(), z.object({ HTTPS: z.boolean().optional() })).optional(),
  Web: z
    .record(z.string(), z.object({ Handlers: z.record(z.string(), z.object({ Proxy: z.string().optional() })) }))
    .optional(),
  AllowFunnel: z.record(z.string(), z.boolean()).optional(),
});

/** What `tailscale serve status --json` prints. `Foreground` has what lasts only as long as some terminal's command. */
export const serveConfig = listeners.extend({ Foreground: z.record(z.string(), listeners).optional() });
export type ServeConfig = z.infer<typeof serveConfig>;

/** An HTTPS port of this machine's name, and the local server behind it. */
export interface Entry {
  port: number;
  target: string;
}

const portOf = (nameAndPort: string) => Number(nameAndPort.split(":").at(-1));
const plain = (target = "") => target.replace("//localhost:", "//127.0.0.1:").replace(/\/$/, "");

const funnelPorts = (config: ServeConfig) =>
  [config, ...Object.values(config.Foreground ?? {})].flatMap(({ AllowFunnel = {} }) =>
    Object.keys(AllowFunnel)
      .filter((key) => AllowFunnel[key])
      .map(portOf),
  );

/** The lasting HTTPS ports that lead to `target`. `open`: to the whole internet, through Funnel. */
export function portsServing(config: ServeConfig, target: string): { name: string; port: number; open: boolean }[] {
  return Object.entries(config.Web ?? {})
    .filter(([key, { Handlers }]) => config.TCP?.[portOf(key)]?.HTTPS && plain(Handlers["/"]?.Proxy) === plain(target))
    .map(([key]) => ({
      name: key.replace(/:\d+$/, ""),
      port: portOf(key),
      open: funnelPorts(config).includes(portOf(key)),
    }));
}

export const isServing = (config: ServeConfig, { port, target }: Entry) =>
  portsServing(config, target).some((each) => each.port === port);

/** A port that nothing uses, since `tailscale serve` replaces what is there without a word. */
export function freePort(config: ServeConfig): number {
  const used = [config, ...Object.values(config.Foreground ?? {})].flatMap(({ TCP, Web }) =>
    Object.keys({ ...TCP, ...Web }).map(portOf),
  );
  const taken = new Set([...used, ...funnelPorts(config)]);
  let port = 443;
  while (taken.has(port)) port = Math.max(port + 1, 8443);
  return port;
}
