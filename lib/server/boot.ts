import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "@/db/database";
import { rootCause } from "@/db/errors";
import { listenToOtherProcesses } from "@/db/wake";
import { trackRequests } from "./drain";
import { greet } from "./greet";
import { install } from "./install";
import { log, logConsole } from "./log";
import { openDatabase } from "./open-database";
import { startSweeps } from "./sweeps";

const DRAIN_MS = 3000;
const SHUTDOWN_MS = 4000;

function stopOnSignals(database: Database, drain: (ms: number) => Promise<void>, stopSweeps: () => Promise<void>) {
  let stopping = false;
  const stop = async () => {
    // npm passes on the signal that the terminal has also sent.
    if (stopping) return;
    stopping = true;
    const inOrder = Promise.all([drain(DRAIN_MS), stopSweeps()])
      .then(() => database.close())
      .catch((err) => log.warn({ err }, "The database did not close"));
    // All that was confirmed is committed, so a database that is slow to close is no reason to stay, or to fail.
    await Promise.race([inOrder, sleep(SHUTDOWN_MS)]);
    process.exit(0);
  };
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, stop);
}

/** Runs once in each server process, before it answers a request. */
export async function boot(): Promise<void> {
  logConsole();
  const drain = trackRequests();
  try {
    const database = await openDatabase();
    const installation = await install();
    listenToOtherProcesses();
    stopOnSignals(database, drain, startSweeps());
    greet(installation);
  } catch (error) {
    // Next would stay up and answer 500 to everything.
    process.stderr.write(`\nLoopwatch cannot start. ${rootCause(error).message}\n`);
    process.exit(1);
  }
}
