import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { isAlive } from "@/cli/machine/is-alive";
import { modifiedAt, nameFor, pathsIn, readState, writeState } from "@/cli/worktree/state";
import { sleep } from "@/lib/sdk/retry";
import { stateFolder } from "@/lib/sdk/state-folder";

const RENEW_MS = 5000;
/** A killed holder's process id may have gone to another program, so a claim must also be fresh. */
const STALE_MS = 120_000;

function isLive(claim: string): boolean {
  const pid = readState<number>(claim);
  if (pid && isAlive(pid) && Date.now() - modifiedAt(claim) < STALE_MS) return true;
  if (pid) rmSync(claim, { force: true });
  return false;
}

/**
 * Runs `work` while no other process does for this repository. Null if the signal aborted first. Each writes a claim of
 * its own and then looks for others, so two can never both take over from a holder that was killed.
 */
export async function withChecksLock<T>(
  repository: string,
  { signal, onWait }: { signal: AbortSignal; onWait?: () => void },
  work: () => Promise<T>,
): Promise<T | null> {
  const folder = join(stateFolder(), "check-locks", nameFor(repository));
  const own = join(folder, randomUUID());
  const isTaken = () => pathsIn(folder).some((claim) => claim !== own && !claim.endsWith(".tmp") && isLive(claim));
  for (let tries = 0; !signal.aborted; tries++) {
    // On a disk that cannot be written, checks without the lock are better than none.
    const isClaimed = writeState(own, process.pid);
    const renewing = setInterval(() => writeState(own, process.pid), RENEW_MS).unref();
    try {
      if (!isTaken()) return await work();
    } finally {
      clearInterval(renewing);
      if (isClaimed) rmSync(own, { force: true });
    }
    if (tries === 0) onWait?.();
    await sleep(200 + 400 * Math.random(), signal);
  }
  return null;
}
