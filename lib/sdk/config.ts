import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { isObject } from "../values/json";
import { codeOf, LoopwatchError, messageOf } from "./errors";
import { repositoryAround } from "./repositories";

/** A server, and the token that belongs to it. */
export type Connection = { url: string; token: string };

const DEFAULT_URL = "http://127.0.0.1:4848";

export function configPath(): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "loopwatch", "config.json");
}

/** `standalone`: saved by `project set`, so that it stays when the last harness is disconnected. */
export type SavedRepository = Connection & { standalone?: true };

/** The connections that `project set` and `connect --here` saved, by the repository's folder. */
export const repositoriesPath = () => join(dirname(configPath()), "repositories.json");

/** Undefined when there is no file. Throws when there is one that cannot be used. */
export function readJson(path: string): unknown {
  try {
    // trim() also drops the BOM that some editors add.
    return JSON.parse(readFileSync(path, "utf8").trim());
  } catch (cause) {
    if (codeOf(cause) === "ENOENT") return undefined;
    // The parser's message quotes the file, and so the token.
    const why = cause instanceof SyntaxError ? "it is not valid JSON" : messageOf(cause);
    throw new LoopwatchError("bad_config", `Cannot read ${path}: ${why}.`, { cause });
  }
}

export function writeJson(path: string, value: object): void {
  const draft = `${path}.${process.pid}.tmp`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(draft, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600 });
  renameSync(draft, path);
}

function connectionIn(value: unknown, where: string): Connection {
  if (isObject(value) && typeof value.url === "string" && typeof value.token === "string")
    return { url: value.url, token: value.token };
  throw new LoopwatchError("bad_config", `${where} must hold {"url": "…", "token": "…"}.`);
}

/** The machine's own connection. Null when there is none. */
export function readConfig(): Connection | null {
  const file = readJson(configPath());
  return file === undefined ? null : connectionIn(file, configPath());
}

export const writeConfig = ({ url, token }: Connection) => writeJson(configPath(), { url, token });

export function readRepositories(): Record<string, SavedRepository> {
  const path = repositoriesPath();
  const file = readJson(path) ?? {};
  if (!isObject(file)) throw new LoopwatchError("bad_config", `${path} must hold an object of folders.`);
  const entries = Object.entries(file).map(([folder, one]) => [
    folder,
    {
      ...connectionIn(one, `"${folder}" in ${path}`),
      ...(isObject(one) && one.standalone === true && { standalone: true }),
    },
  ]);
  return Object.fromEntries(entries);
}

/** Null takes the repository's connection away. */
export function writeRepository(folder: string, connection: SavedRepository | null): void {
  writeJson(repositoriesPath(), { ...readRepositories(), [folder]: connection ?? undefined });
}

/** The repository around a folder that has a connection of its own. */
export function findRepository(folder = "."): (SavedRepository & { folder: string }) | null {
  const saved = readRepositories();
  const folders = Object.keys(saved);
  const found = folders.length > 0 && repositoryAround(folder, folders);
  const connection = found && saved[found];
  return connection ? { ...connection, folder: found } : null;
}

/** The machine's saved connections but this one, each once. None if the environment has a token, which stands for every folder. */
export function otherConnections(current: Connection): { owner: string; connection: Connection }[] {
  const repositories = process.env.LOOPWATCH_TOKEN ? [] : Object.entries(readRepositories());
  const machine = repositories.length > 0 && readConfig();
  const seen = new Set([`${current.url} ${current.token}`]);
  return [...(machine ? [["this machine", machine] as const] : []), ...repositories].flatMap(([owner, saved]) => {
    const connection = checked(saved.url, saved.token);
    const identity = `${connection.url} ${connection.token}`;
    return !seen.has(identity) && seen.add(identity) ? { owner, connection } : [];
  });
}

/** In LOOPWATCH_REPOSITORY, for a run that reports to the machine's project. */
export const NO_REPOSITORY = "none";

/** The repository whose project the `loop` or `run` around this process reports to. Null for the machine's project. */
export function inheritedRepository(): string | null | undefined {
  const given = process.env.LOOPWATCH_REPOSITORY;
  return given === NO_REPOSITORY ? null : given || undefined;
}

/**
 * What the caller gave, else the environment, else that of the repository around `folder`, else the machine's. With a
 * null `folder` no repository counts. A stored token is only ever used with its own URL.
 */
export function findConnection(given: Partial<Connection> = {}, folder: string | null = "."): Connection {
  if (given.url && given.token) return checked(given.url, given.token);
  const { LOOPWATCH_URL, LOOPWATCH_TOKEN } = process.env;
  const url = given.url || LOOPWATCH_URL;
  const environmentFits = !url || !LOOPWATCH_URL ? !given.url : baseUrl(url) === baseUrl(LOOPWATCH_URL);
  const token = given.token || (environmentFits ? LOOPWATCH_TOKEN : undefined);
  if (url && token) return checked(url, token);

  const fits = (saved: Connection | null) => (saved && (!url || baseUrl(url) === baseUrl(saved.url)) ? saved : null);
  const saved = fits(folder === null ? null : findRepository(folder)) ?? fits(readConfig());
  if (token) return checked(saved?.url ?? DEFAULT_URL, token);
  if (saved) return checked(saved.url, saved.token);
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

/** How long to wait for events to be sent before leaving them to the spool. A slow link or machine can raise it. */
export const flushMs = (usual: number) => Number(process.env.LOOPWATCH_FLUSH_MS) || usual;
