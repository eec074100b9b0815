import { relative, resolve } from "node:path";
import { realFolder } from "@/lib/sdk/repositories";
import { captureWork, recordCheckOutput } from "./check-output";
import { TIMEOUT_MS, toRaw, withGit } from "./git";
import { agentWorkedSince } from "./presence";

export interface Circumstances {
  /** The runs whose agents wait for these checks, and so edit nothing meanwhile. */
  waiting?: string[];
  /** Nobody is at the terminal either, so even a tracked file that changes meanwhile was written by a check. */
  unattended?: boolean;
  /** Whether a person has come back since, and may have edited too. */
  personIsBack?: () => boolean;
}

export interface Judged {
  tree: string;
  commit: string | undefined;
  /** Call it when the checks have ended. True if anything but they may have changed the files meanwhile. */
  end(reports: string[]): Promise<boolean>;
}

/** Names the tree that checks are about to judge. Null where there can be no snapshot. */
export async function beginJudging(cwd: string, circumstances: Circumstances): Promise<Judged | null> {
  const { waiting = [], unattended, personIsBack } = circumstances;
  const since = Date.now();
  const start = await withGit(cwd, TIMEOUT_MS, captureWork).catch(() => null);
  if (!start) return null;
  const end = (reports: string[]) =>
    withGit(cwd, TIMEOUT_MS, async (git) => {
      const paths = reports.map((file) => toRaw(relative(git.root, realFolder(resolve(file))).replaceAll("\\", "/")));
      const alone = unattended && !personIsBack?.() ? "nobody" : "person";
      const company = () => (agentWorkedSince(git.root, since, waiting) ? "agent" : alone);
      return (await recordCheckOutput(git, start, company, paths)) !== start.tree;
    }).catch(() => true);
  return { tree: start.tree, commit: start.head || undefined, end };
}
