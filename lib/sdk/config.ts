import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { codeOf, LoopwatchError, messageOf } from "./errors";

/** A server, and the token that belongs to it. */
export type Connection = { url: string; token: string };

const DEFAULT_URL = "http://127.0.0.1:4848";

export function configPath(): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "loopwatch", "config.json");
}

/** Null when there is no file. Throws when there is one that cannot be used. */
export function readConfig(): Connection | null {
  const path = configPath();
  let file: Partial<Record<keyof Connection, unknown>> | null;
  try {
    // trim() also drops the BOM that some editors add.
    file = JSON.parse(readFileSync(path, "utf8").trim());
  } catch (cause) {
    if (codeOf(cause) === "ENOENT") return null;
    // The parser's message quotes the file, and so the token.
    const why = cause instanceof SyntaxError ? "it is not valid JSON" : messageOf(cause);
    throw new LoopwatchError("bad_config", `Cannot read ${path}: ${why}.`, { cause });
  }
  if (typeof file?.url !== "string" || typeof file.token !== "string") {
    throw new LoopwatchError("bad_config", `${path} must hold {"url": "…", "token": "…"}.`);
  }
  return { url: file.url, token: file.token };
}

export function writeConfig({ url, token }: Connection): void {
  const path = configPath();
  const draft = `${path}.${process.pid}.tmp`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(draft, `${JSON.stringify({ url, token }, null, 2)}\n`, { mode: 0o600 });
  renameSync(draft, path);
}

/** What the caller gave, else the environment, else the file. A stored token is only ever used with its own URL. */
export function findConnection(given: Partial<Connection> = {}): Connection {
  if (given.url && given.token) return checked(given.url, given.token);
  const { LOOPWATCH_URL, LOOPWATCH_TOKEN } = process.env;
  const url = given.url || LOOPWATCH_URL;
  const environmentFits = !url || !LOOPWATCH_URL ? !given.url : baseUrl(url) === baseUrl(LOOPWATCH_URL);
  const token = given.token || (environmentFits ? LOOPWATCH_TOKEN : undefined);
  if (url && token) return checked(url, token);

  const file = readConfig();
  if (token) return checked(file?.url ?? DEFAULT_URL, token);
  if (file && (!url || baseUrl(url) === baseUrl(file.url))) return checked(file.url, file.token);
  throw new LoopwatchError(
    "not_configured",
    url
      ? `There is no token for ${baseUrl(url)}. Set LOOPWATCH_TOKEN to one of its agent tokens.`
      : "No server is configured. Start one with `loopwatch serve`, or set LOOPWATCH_URL and LOOPWATCH_TOKEN.",
  );
}

function checked(url: string, token: string): Connection {
  if (!/^[\x20-\x7e]+$/.test(token.trim())) {
    throw new LoopwatchError("bad_config", "The token is empty or holds characters that a token cannot have.");
  }
  return { url: baseUrl(url), token: token.trim() };
}

function baseUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw new LoopwatchError("bad_config", `"${text}" is not a server's URL. It should look like ${DEFAULT_URL}.`);
  }
  return url.origin + url.pathname.replace(/\/$/, "");
}
