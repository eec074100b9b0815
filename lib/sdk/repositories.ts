import { readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

/** Null if there is no such file, or a folder is in its place. */
function readLine(path: string): string | null {
  try {
    return readFileSync(path, "utf8").trim();
  } catch {
    return null;
  }
}

/** A folder under one name, however it was reached. One that is gone keeps the name given. */
export function realFolder(folder: string): string {
  try {
    return realpathSync.native(folder);
  } catch {
    return resolve(folder);
  }
}

/** The repository of which this folder is a linked worktree. Read from git's files, since each hook would pay for starting git. */
export function mainRepositoryOf(folder: string): string | null {
  const link = /^gitdir: (.+)/.exec(readLine(join(folder, ".git")) ?? "")?.[1];
  const common = link && readLine(resolve(folder, link, "commondir"));
  if (!link || !common) return null;
  const gitFolder = realFolder(resolve(folder, link, common));
  return basename(gitFolder) === ".git" ? dirname(gitFolder) : gitFolder;
}

/** The nearest of `repositories` that holds this folder, or that a worktree around it belongs to. */
export function repositoryAround(folder: string, repositories: string[]): string | null {
  for (let at = realFolder(folder); ; at = dirname(at)) {
    if (repositories.includes(at)) return at;
    const main = mainRepositoryOf(at);
    if (main && repositories.includes(main)) return main;
    if (at === dirname(at)) return null;
  }
}
