import { existsSync } from "node:fs";
import encodeQR from "qr";
import { ownNetworkUrl } from "@/lib/devices/network-address";
import { reachOf } from "@/lib/protocol/present/reach";
import { configPath, writeConfig } from "@/lib/sdk/config";
import { serverConfig } from "./config";
import type { Installation } from "./install";

/** Lets the CLI and the SDK on this machine find the server. An agent can read the file, so it holds no person's token. */
function offerToken(token: string, url: string): string {
  const file = configPath();
  const otherwise = "Make an agent token on the Now screen, and set LOOPWATCH_URL and LOOPWATCH_TOKEN.";
  if (existsSync(file))
    return `${file} exists already and was left as it is, so it may not fit this server. ${otherwise}`;
  try {
    writeConfig({ url, token });
    return `Agents on this machine will find the server through ${file}.`;
  } catch {
    return `${file} could not be written. ${otherwise}`;
  }
}

/** The blocks stand for the light parts, so a terminal is told to draw white on black whatever its theme. */
function drawQr(text: string): string {
  const rows = encodeQR(text, "ascii", { border: 3 }).trimEnd().split("\n");
  return rows.map((row) => (process.stdout.isTTY ? `  \x1b[97;40m${row}\x1b[0m` : `  ${row}`)).join("\n");
}

function offerToPhone(): string | null {
  const { host, publicUrl } = serverConfig();
  const onNetwork = ownNetworkUrl();
  if (publicUrl && reachOf(publicUrl) !== "machine")
    return `\nOn your phone, open ${publicUrl}\n\n${drawQr(publicUrl)}`;
  if (onNetwork) return `\nOn a phone on the same network, open ${onNetwork}\n\n${drawQr(onNetwork)}`;
  return host === "0.0.0.0" || host === "::" ? "This machine is on no network, so a phone cannot reach it yet." : null;
}

/** Tells the person who started the server what to do next. */
export function greet({ agentToken, setupLink }: Installation): void {
  const { localUrl, publicUrl, databaseUrl, dataFolder } = serverConfig();
  const url = publicUrl ?? localUrl;
  const { LOOPWATCH_LINK_COMMAND } = process.env;
  const lines = [
    `Loopwatch is ready at ${url}`,
    `Data: ${databaseUrl ? "the Postgres database in DATABASE_URL" : dataFolder}`,
    agentToken && offerToken(agentToken, localUrl),
    offerToPhone(),
    (agentToken || setupLink) &&
      LOOPWATCH_LINK_COMMAND &&
      `\nTo use \`loopwatch\` from your own repositories, put it on your PATH:\n\n  ${LOOPWATCH_LINK_COMMAND}`,
    setupLink && `\nOpen this link to set up the owner. It works once:\n\n  ${url}/setup/${setupLink}`,
  ];
  process.stdout.write(`\n${lines.filter(Boolean).join("\n")}\n\n`);
}
