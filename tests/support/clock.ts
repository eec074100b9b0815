import fs from "node:fs";
import path from "node:path";
import { removeFolder, tempFolder } from "./process";
import { startOwnServer } from "./shared";

const PRELOAD = path.join(import.meta.dirname, "clock-preload.cjs");

/** A built server whose clock the test sets, so that days of waiting reach the real screens. */
export async function startServerAt(start: number) {
  const folder = tempFolder("clock");
  const file = path.join(folder, "clock.json");
  let clock: { heldAt?: number; offset?: number };
  function write(next: typeof clock) {
    clock = next;
    fs.writeFileSync(`${file}.next`, JSON.stringify(clock));
    fs.renameSync(`${file}.next`, file);
  }
  const setClock = (at: number) => write({ offset: at - Date.now() });
  const now = () => clock.heldAt ?? Date.now() + (clock.offset ?? 0);
  setClock(start);
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(PRELOAD)}`, LOOPWATCH_TEST_CLOCK: file };
  const server = await startOwnServer({ env });
  return {
    ...server,
    now,
    /** It ticks on from there. */
    setClock,
    holdClock: (at: number) => write({ heldAt: at }),
    pass: (ms: number) => setClock(now() + ms),
    async dispose() {
      await server.dispose();
      removeFolder(folder);
    },
  };
}
