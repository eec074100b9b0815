import type { Run } from "../protocol/runs";

/** The path from the root of the run's worktree, if it is surely inside it. Any other stays as it is. */
export function relativePath(path: string, folder: string | undefined): string {
  const root = folder?.replace(/[\\/]+$/, "");
  if (!root || !path.startsWith(root) || !/^[\\/][^\\/~]/.test(path.slice(root.length))) return path;
  const rest = path.slice(root.length + 1);
  return rest.split(/[\\/]/).includes("..") ? path : rest;
}

const ABSOLUTE_PATH = /(?<![^\s"'`=(])\/[^\s"'`;:,)]+/g;

/**
 * Shortens the paths in a line about what has already happened. A run that names no folder, such as an import, is taken
 * to have worked in one that is named like its repository. That is a guess, so it is not for what a person approves.
 */
export function shortenPaths(text: string, { folder, repo }: Partial<Pick<Run, "folder" | "repo">>): string {
  return text.replace(ABSOLUTE_PATH, (path) => {
    const at = repo ? `${path}/`.indexOf(`/${repo}/`) : -1;
    const root = folder ?? (repo && at >= 0 ? path.slice(0, at + repo.length + 1) : undefined);
    return path === root || path === `${root}/` ? "." : relativePath(path, root);
  });
}
