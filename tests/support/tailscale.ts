import fs from "node:fs";
import path from "node:path";

export const TAILNET_NAME = "laptop.tail1234.ts.net";

const RUNNING = { BackendState: "Running", Self: { DNSName: `${TAILNET_NAME}.` }, CertDomains: [TAILNET_NAME] };

/** A port as `tailscale serve status --json` lists it. */
export const servedAt = (port: number, target: string) => ({
  TCP: { [port]: { HTTPS: true } },
  Web: { [`${TAILNET_NAME}:${port}`]: { Handlers: { "/": { Proxy: target } } } },
});

// Like the real program, it replaces what a port serves without a word.
const PROGRAM = `#!${process.execPath}
const fs = require("node:fs");
const state = JSON.parse(fs.readFileSync(__filename + ".json", "utf8"));
const args = process.argv.slice(2);
const fail = (text) => (console.error(text), process.exit(1));
if (process.env.TAILSCALE_BE_CLI !== "1") console.log("The Tailscale GUI failed to start");
else if (args[0] === "version") console.log("1.86.2");
else if (state.daemonError) fail(state.daemonError);
else if (args.join(" ") === "status --json") console.log(JSON.stringify(state.status));
else if (args.join(" ") === "serve status --json") console.log(JSON.stringify(state.config));
else if (args[0] !== "serve") fail("unknown subcommand: " + args[0]);
else if (state.writeError) fail(state.writeError);
else {
  const port = args.find((arg) => arg.startsWith("--https=")).slice(8);
  const { TCP, Web } = (state.config = { TCP: {}, Web: {}, ...state.config });
  const key = "${TAILNET_NAME}:" + port;
  if (args.at(-1) === "off") delete TCP[port], delete Web[key];
  else (TCP[port] = { HTTPS: true }), (Web[key] = { Handlers: { "/": { Proxy: args.at(-1) } } });
  fs.writeFileSync(__filename + ".json", JSON.stringify(state));
}
`;

/** Writes a stand-in for the `tailscale` command, which opens no connection. */
export function standInTailscale(folder: string, state: object = {}) {
  const program = path.join(folder, "tailscale");
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(program, PROGRAM, { mode: 0o755 });
  fs.writeFileSync(`${program}.json`, JSON.stringify({ status: RUNNING, config: {}, ...state }));
  return { program, config: () => JSON.parse(fs.readFileSync(`${program}.json`, "utf8")).config };
}
