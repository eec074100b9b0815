import { existsSync } from "node:fs";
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

/** Tells the person who started the server what to do next. */
export function greet({ agentToken, setupLink }: Installation): void {
  const { localUrl, publicUrl, databaseUrl, dataFolder } = serverConfig();
  const url = publicUrl ?? localUrl;
  const { LOOPWATCH_LINK_COMMAND } = process.env;
  const lines = [
    `Loopwatch is ready at ${url}`,
    `Data: ${databaseUrl ? "the Postgres database in DATABASE_URL" : dataFolder}`,
    agentToken && offerToken(agentToken, localUrl),
    (agentToken || setupLink) &&
      LOOPWATCH_LINK_COMMAND &&
      `\nTo use \`loopwatch\` from your own repositories, put it on your PATH:\n\n  ${LOOPWATCH_LINK_COMMAND}`,
    setupLink && `\nOpen this link to set up the owner. It works once:\n\n  ${url}/setup/${setupLink}`,
  ];
  process.stdout.write(`\n${lines.filter(Boolean).join("\n")}\n\n`);
}
