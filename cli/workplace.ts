import { hostname } from "node:os";
import { basename } from "node:path";
import { childProcess } from "./child-process";

function git(...args: string[]): string | undefined {
  try {
    const output = childProcess().execFileSync("git", args, {
      encoding: "utf8",
      stdio: ["ignore", "pipe", "ignore"],
      timeout: 3000,
    });
    return output.trim() || undefined;
  } catch {
    // No git, or no repository: the run just has no such detail.
    return undefined;
  }
}

export const currentCommit = () => git("rev-parse", "--verify", "--quiet", "HEAD");

/** What tells this run apart from others in its project. */
export function workplace() {
  // Only the last part of the remote's URL, since the rest may hold a password.
  const source = git("config", "--get", "remote.origin.url") ?? git("rev-parse", "--show-toplevel");
  return {
    host: hostname() || undefined,
    repo: source && basename(source, ".git").split(/[@:]/).at(-1),
    branch: source && git("branch", "--show-current"),
    commit: source && currentCommit(),
  };
}
