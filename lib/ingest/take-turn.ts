import { database } from "@/db/database";
import { onLockWait } from "@/db/lock-wait";
import type { Agent } from "@/lib/access/caller";
import { giveWay } from "@/lib/server/right-of-way";
import { shareThread } from "./share-thread";

/** One fewer than ingest has connections, so that another token's events never wait behind a flood. */
const AT_ONCE = 3;

interface Line {
  running: number;
  waiting: (() => void)[];
}

const shared = globalThis as { loopwatchLines?: Map<string, Line> };
shared.loopwatchLines ??= new Map();
const lines = shared.loopwatchLines;

/** Runs one slice of a token's work once its earlier ones leave room, and no decision is being recorded. */
export async function takeTurn<T>({ tokenId }: Agent, work: () => Promise<T>): Promise<T> {
  const line = lines.get(tokenId) ?? { running: 0, waiting: [] };
  lines.set(tokenId, line);
  if (line.running < AT_ONCE) line.running += 1;
  else await new Promise<void>((resolve) => line.waiting.push(resolve));
  await giveWay();
  let left = false;
  const leave = () => {
    if (left) return;
    left = true;
    const next = line.waiting.shift();
    if (next) next();
    else if (--line.running === 0) lines.delete(tokenId);
  };
  if (database().kind === "embedded") return shareThread(work).finally(leave);
  // A locked run must not hold up the token's other runs.
  return onLockWait(leave, work).finally(leave);
}
