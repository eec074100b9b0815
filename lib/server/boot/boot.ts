import { setTimeout as sleep } from "node:timers/promises";
import { rootCause } from "@/db/errors";
import { interceptRequests } from "@/lib/patches/next-server";
import type { ServerContext } from "@/lib/server/context/context";
import { setServerContext } from "@/lib/server/context/current";
import { type DirectRoutes, directRoutes } from "@/lib/server/http/direct";
import { readConfig } from "@/lib/server/platform/config";
import { createLog } from "@/lib/server/platform/log";
import { logConsole } from "../platform/log";
import { createServer } from "./create-server";
import { trackRequests } from "./drain";
import { greet } from "./greet";

const DRAIN_MS = 3000;
const SHUTDOWN_MS = 4000;

function stopOnSignals(
  { bus, database, log }: ServerContext,
  drain: ReturnType<typeof trackRequests>,
  stopSweeps: () => Promise<void>,
) {
  let stopping = false;
  const stop = async () => {
    // npm passes on the signal that the terminal has also sent.
    if (stopping) return;
    stopping = true;
    const inOrder = Promise.all([drain(bus, DRAIN_MS), stopSweeps()])
      .then(() => database.close())
      .catch((err) => log.warn({ err }, "The database did not close"));
    // All that was confirmed is committed, so a database that is slow to close is no reason to stay, or to fail.
    await Promise.race([inOrder, sleep(SHUTDOWN_MS)]);
    process.exit(0);
  };
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, stop);
}

/** Runs once in each server process, before it answers a request. */
export async function boot(agentRoutes: DirectRoutes): Promise<void> {
  // Once the reader of a pipe has gone, each write fails. Unhandled, that failure is logged, which fails again, for ever.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  const { env } = process;
  const log = createLog(env);
  logConsole(log, env);
  const drain = trackRequests();
  try {
    const { ctx, installation, startSweeps } = await createServer({ config: readConfig(env), env, log });
    setServerContext(ctx);
    interceptRequests(directRoutes(ctx, agentRoutes));
    stopOnSignals(ctx, drain, startSweeps());
    greet(ctx, installation);
  } catch (error) {
    // Next would stay up and answer 500 to everything.
    process.stderr.write(`\nLoopwatch cannot start. ${rootCause(error).message}\n`);
    process.exit(1);
  }
}
