import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { configPath, readJson, writeJson } from "@/lib/sdk/config";
import { LoopwatchError } from "@/lib/sdk/errors";
import { mainRepositoryOf, realFolder } from "@/lib/sdk/repositories";
import { isObject } from "@/lib/values/json";

export type SavedCheck = { name: string; command: string; timeoutSeconds?: number };

/** `root` is the top of one worktree. `repository` is the same folder for all of them. */
export type Place = { root: string; repository: string };

/** Outside every repository, so that neither a clone nor an edit of its files can choose a command. */
const checksPath = () => join(dirname(configPath()), "checks.json");

export function placeOf(folder: string): Place | null {
  for (let root = realFolder(folder); ; root = dirname(root)) {
    if (existsSync(join(root, ".git"))) return { root, repository: mainRepositoryOf(root) ?? root };
    if (root === dirname(root)) return null;
  }
}

const isCheck = (one: unknown): one is SavedCheck =>
  isObject(one) &&
  typeof one.name === "string" &&
  typeof one.command === "string" &&
  (one.timeoutSeconds === undefined || (typeof one.timeoutSeconds === "number" && one.timeoutSeconds > 0));

function readAll(): Record<string, SavedCheck[]> {
  const file = readJson(checksPath()) ?? {};
  if (isObject(file) && Object.values(file).every((checks) => Array.isArray(checks) && checks.every(isCheck)))
    return file as Record<string, SavedCheck[]>;
  throw new LoopwatchError("bad_config", `${checksPath()} must hold {"FOLDER": [{"name": "…", "command": "…"}]}.`);
}

/** The checks of the repository around a folder. It starts no program, and throws if their file cannot be used. */
export function savedChecks(folder: string): SavedCheck[] {
  const place = placeOf(folder);
  return (place && readAll()[place.repository]) ?? [];
}

export function saveChecks({ repository }: Place, checks: SavedCheck[]): void {
  writeJson(checksPath(), { ...readAll(), [repository]: checks.length > 0 ? checks : undefined });
}

/** For a saved check that names no limit of its own. Nobody is there to end one that hangs. */
export const DEFAULT_TIMEOUT_SECONDS = 600;
