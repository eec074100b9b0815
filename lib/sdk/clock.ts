// The time that this machine's senders put on events and calls. It never runs backwards: after the system's clock steps
// back, it goes on from its last reading. Readings are shared through a file, since each hook is a process of its own.

import { closeSync, constants, openSync, readSync, writeSync } from "node:fs";
import { join } from "node:path";
import { stateFolder } from "./state-folder";

/** `ahead` is how far `at` was past the system's clock. */
interface Reading {
  at: number;
  ahead: number;
}

/** After a longer step, the last reading was nonsense, and is not built upon. */
const MAX_STEP_MS = 86_400_000;
/** Two numbers, padded so that one write replaces the last. loopwatch.py uses the same file. */
const FILE_BYTES = 32;

let last: Reading = { at: 0, ahead: 0 };
let lastSystemTime = 0;

function following(previous: Reading, now: number): Reading {
  if (now > previous.at || previous.at - now > MAX_STEP_MS) return { at: now, ahead: 0 };
  const at = Math.max(now + previous.ahead, previous.at);
  return { at, ahead: at - now };
}

function readShared(file: number): Reading | null {
  const bytes = Buffer.alloc(FILE_BYTES);
  const match = /^(\d{1,15}) (\d{1,8}) /.exec(bytes.toString("latin1", 0, readSync(file, bytes, 0, FILE_BYTES, 0)));
  return match && { at: Number(match[1]), ahead: Number(match[2]) };
}

/** Unix milliseconds. */
export function senderTime(): number {
  const now = Date.now();
  if (now === lastSystemTime) return last.at;
  lastSystemTime = now;
  const previous = last;
  last = following(previous, now);
  try {
    const folder = stateFolder();
    const file = openSync(join(folder, "clock"), constants.O_RDWR | constants.O_CREAT, 0o600);
    try {
      const shared = readShared(file);
      // One past it, since `seq` breaks ties only within a process.
      if (shared && shared.at > previous.at) last = following({ ...shared, at: shared.at + 1 }, Date.now());
      writeSync(file, `${last.at} ${last.ahead}`.padEnd(FILE_BYTES), 0);
    } finally {
      closeSync(file);
    }
  } catch {
    // With no folder or no disk, this process still keeps its own events in order.
  }
  return last.at;
}
