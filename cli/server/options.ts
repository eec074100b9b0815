import { homedir } from "node:os";
import path from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { DEFAULT_HOST, DEFAULT_PORT, defaultDataFolder } from "@/lib/server/platform/config";

export interface ServerOptions {
  port: number;
  host: string;
  data: string;
  publicUrl?: string;
}

function readPort(text: string): number {
  const port = Number(text || DEFAULT_PORT);
  if (Number.isInteger(port) && port >= 1 && port <= 65_535) return port;
  throw new InvalidArgumentError("A port is a whole number from 1 to 65535.");
}

/** `npm start` runs in the checkout, but a relative path means where the person typed it. */
function readFolder(text: string): string {
  const typedIn = process.env.npm_lifecycle_event === "start" ? process.env.INIT_CWD : undefined;
  return path.resolve(typedIn ?? ".", text.replace(/^~(?=$|\/)/, homedir()) || defaultDataFolder());
}

export function readPublicUrl(text: string): string {
  if (!text) return "";
  const url = URL.canParse(text) ? new URL(text) : null;
  if (url && /^https?:$/.test(url.protocol) && url.pathname === "/") return url.origin;
  throw new InvalidArgumentError("It must look like https://loopwatch.example.com, with no path.");
}

export const dataOption = () =>
  new Option("--data <folder>", "where the embedded database lives")
    .env("LOOPWATCH_DATA")
    .default(defaultDataFolder())
    .argParser(readFolder);

/** Says where a server listens and keeps its data. */
export function withServerOptions(command: Command): Command {
  return command
    .addOption(
      new Option("--port <number>", "the port to listen on").env("PORT").default(DEFAULT_PORT).argParser(readPort),
    )
    .addOption(
      new Option("--host <address>", "the address to listen on; 0.0.0.0 for every network")
        .env("LOOPWATCH_HOST")
        .default(DEFAULT_HOST)
        .argParser((host) => host || DEFAULT_HOST),
    )
    .addOption(dataOption())
    .addOption(
      new Option("--public-url <url>", "the address that people reach it at, for links")
        .env("LOOPWATCH_PUBLIC_URL")
        .argParser(readPublicUrl),
    );
}
