// `loopwatch-awake.cjs RUN` lives while a run is under way, and prevents idle sleep whenever nobody is at its terminal.
import { machineName } from "@/cli/machine/name";
import type { Standing } from "@/lib/protocol/hosts";
import { findConnection } from "@/lib/sdk/config";
import { sleep } from "@/lib/sdk/retry";
import { send } from "@/lib/sdk/transport";
import { preventIdleSleep } from "@/lib/system/idle-sleep";
import { awakeFiles, runFiles } from "../state/files";
import { isUnderWay, progressMark } from "./needed";

const TICK_MS = 1000;
/** The hook that started this process has yet to mark the turn as begun, and one turn may follow another at once. */
const GRACE_TICKS = 3;
const ASK_SERVER_EVERY_TICKS = 5;
/** A run that has done nothing for a day is forgotten, and must not keep a laptop awake for good. */
const MAX_STILL_TICKS = 86_400;

/** Null if the server does not say. */
async function isAway(): Promise<boolean | null> {
  const path = `/api/v1/host?${new URLSearchParams({ name: machineName() })}`;
  const reply = await send<Standing>(findConnection(), { method: "GET", path, expect: "away", timeoutMs: 5000 });
  return reply.kind === "ok" ? reply.body.away : null;
}

async function keepAwake(run: string): Promise<void> {
  const files = awakeFiles(run);
  let release: (() => void) | null = null;
  let [away, mark, neededAt, movedAt] = [false, "", 0, 0];
  for (let tick = 0; tick - neededAt <= GRACE_TICKS && tick - movedAt < MAX_STILL_TICKS; tick++) {
    // Of two that parallel hooks have started, the one that is not named in the file ends.
    if (tick > GRACE_TICKS && files.get("keeper") !== process.pid) break;
    if (isUnderWay(run)) {
      const unattended = runFiles(run).get("harness")?.headless || process.env.LOOPWATCH_UNATTENDED === "1";
      if (!unattended && (!mark || tick % ASK_SERVER_EVERY_TICKS === 0)) away = (await isAway()) ?? away;
      if (unattended || away) release ??= preventIdleSleep();
      else {
        release?.();
        release = null;
      }
      const latest = progressMark(run);
      if (latest !== mark) movedAt = tick;
      [mark, neededAt] = [latest, tick];
    }
    await sleep(TICK_MS);
  }
  if (files.get("keeper") === process.pid) files.remove("keeper");
  release?.();
}

keepAwake(process.argv[2] ?? "").finally(() => process.exit());
