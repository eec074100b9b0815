import { existsSync } from "node:fs";
import { reachOf } from "@/lib/present/reach";
import { drawQr } from "@/lib/present/terminal-qr";
import { configPath, writeConfig } from "@/lib/sdk/config";
import { redirectUriAt } from "@/lib/server/access/oidc/provider";
import type { Context } from "@/lib/server/context/context";
import { ownNetworkUrl } from "@/lib/server/devices/network-address";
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

function offerToPhone(ctx: Context): string {
  const { host, publicUrl } = ctx.config;
  const onNetwork = ownNetworkUrl(ctx);
  if (publicUrl && reachOf(publicUrl) !== "machine")
    return `\nOn your phone, open ${publicUrl}\n\n${drawQr(publicUrl, process.stdout.isTTY)}`;
  if (onNetwork)
    return `\nOn a phone on the same network, open ${onNetwork}\n\n${drawQr(onNetwork, process.stdout.isTTY)}`;
  if (host === "0.0.0.0" || host === "::") return "This machine is on no network, so a phone cannot reach it yet.";
  return "To get it onto your phone, run `loopwatch phone` in another terminal.";
}

/** Tells the person who started the server what to do next. */
export function greet(ctx: Context, { agentToken, setupLink }: Installation): void {
  const { localUrl, publicUrl, databaseUrl, dataFolder, linkCommand, oidc } = ctx.config;
  const url = publicUrl ?? localUrl;

  const lines = [
    `Loopwatch is ready at ${url}`,
    `Data: ${databaseUrl ? "the Postgres database in DATABASE_URL" : dataFolder}`,
    oidc && `Single sign-on: ${oidc.issuer}, which must allow the redirect URI ${redirectUriAt(url)}`,
    agentToken && offerToken(agentToken, localUrl),
    offerToPhone(ctx),
    (agentToken || setupLink) &&
      linkCommand &&
      `\nTo use \`loopwatch\` from your own repositories, put it on your PATH:\n\n  ${linkCommand}`,
    setupLink && `\nOpen this link to set up the owner. It works once:\n\n  ${url}/setup/${setupLink}`,
  ];
  process.stdout.write(`\n${lines.filter(Boolean).join("\n")}\n\n`);
}
