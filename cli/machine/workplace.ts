import { basename } from "node:path";
import { childProcess } from "./child-process";
import { machineName } from "./name";

function git(...args: string[]): string | undefined {
  try {
    const output = childProcess().execFileSync("git", args, {
      encoding: "utf8",
      stdio: ["ignore", "pipe", "ignore"],
      timeout: 3000,
      windowsHide: true,
    });
    return output.trim() || undefined;
  } catch {
    // No git, or no repository: the run just has no such detail.
    return undefined;
  }
}

export const currentCommit = (folder = ".") => git("-C", folder, "rev-parse", "--verify", "--quiet", "HEAD");

/** What tells this run apart from others in its project. */
export function workplace() {
  const folder = git("rev-parse", "--show-toplevel");
  // Only the last part of the remote's URL, since the rest may hold a password.
  const source = git("config", "--get", "remote.origin.url") ?? folder;
  return {
    host: machineName() || undefined,
    repo: source && basename(source, ".git").split(/[@:]/).at(-1),
    folder,
    branch: source && git("branch", "--show-current"),
    commit: source && currentCommit(),
  };
}
