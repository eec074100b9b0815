import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "@/db/database";
import { rootCause } from "@/db/errors";
import { listenToOtherProcesses, wakeHere } from "@/db/wake";
import { CLOSING } from "@/lib/live/wait";
import { greet } from "./greet";
import { install } from "./install";
import { logConsole } from "./log";
import { openDatabase } from "./open-database";
import { startSweeps } from "./sweeps";

const SHUTDOWN_MS = 4000;
/** For the replies to the waits that were just ended. */
const DRAIN_MS = 150;

function stopOnSignals(database: Database, stopSweeps: () => Promise<void>): void {
  let stopping = false;
  const stop = async () => {
    // npm passes on the signal that the terminal has also sent.
    if (stopping) return;
    stopping = true;
    setTimeout(() => process.exit(1), SHUTDOWN_MS);
    wakeHere(CLOSING);
    await Promise.all([stopSweeps(), sleep(DRAIN_MS)]);
    await database.close();
    process.exit(0);
  };
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, stop);
}

/** Runs once in each server process, before it answers a request. */
export async function boot(): Promise<void> {
  logConsole();
  try {
    const database = await openDatabase();
    const installation = await install();
    listenToOtherProcesses();
    stopOnSignals(database, startSweeps());
    greet(installation);
  } catch (error) {
    // Next would stay up and answer 500 to everything.
    process.stderr.write(`\nLoopwatch cannot start. ${rootCause(error).message}\n`);
    process.exit(1);
  }
}
