import type { Database } from "@/db/database";
import { migrate } from "@/db/migrate";
import { attachmentListeners } from "@/lib/server/attachments/store";
import { noteSpending } from "@/lib/server/budgets/sweep";
import type { ServerContext } from "@/lib/server/context/context";
import { serverCaller } from "@/lib/server/context/context";
import { cancelDirectivesOfFinished, inheritDirectives } from "@/lib/server/directives/follow-runs";
import { enforceLimits } from "@/lib/server/limits/enforce";
import { noticeRunChanges } from "@/lib/server/notify/run-notices";
import { Bus } from "@/lib/server/platform/bus";
import type { Clock } from "@/lib/server/platform/clock";
import { systemClock } from "@/lib/server/platform/clock";
import type { Config, Env } from "@/lib/server/platform/config";
import type { Log } from "@/lib/server/platform/log";
import { createLog } from "@/lib/server/platform/log";
import { Scheduler } from "@/lib/server/platform/scheduler";
import { withdrawRequestsOfFinished } from "@/lib/server/requests/follow-runs";
import { wantReviewWhileAway } from "@/lib/server/reviews/follow-runs";
import { readArrivedPatch, readPatchesOfSnapshots } from "@/lib/server/runs/log/read-patches";
import { settleBriefly } from "@/lib/server/runs/log/settle";
import type { FoldListener } from "@/lib/server/runs/log/write";
import { foldListeners } from "@/lib/server/runs/log/write";
import { followPublicUrl } from "@/lib/server/settings/public-url";
import { openDatabase } from "../platform/open-database";
import { install } from "./install";
import { startSweeps, sweepOnce } from "./sweeps";

/** All that follows from a fold outside `runs`, in order. Limits come last, since they act on what the others leave. */
const FOLD_LISTENERS: FoldListener[] = [
  noticeRunChanges,
  cancelDirectivesOfFinished,
  withdrawRequestsOfFinished,
  inheritDirectives,
  wantReviewWhileAway,
  readPatchesOfSnapshots,
  noteSpending,
  enforceLimits,
];

export interface ServerOptions {
  config: Config;
  /** Has the `LOOPWATCH_INIT_` variables, for a first start. */
  env?: Env;
  clock?: Clock;
  log?: Log;
  /** In place of the one that `config` names. */
  database?: Database;
}

/** Opens, migrates and installs a database, and makes its context. Nothing runs by itself until `startSweeps`. */
export async function createServer(options: ServerOptions) {
  const { config, env = {}, clock = systemClock, log = createLog(env) } = options;
  const database = options.database ?? (await openDatabase(config, log));
  try {
    await migrate(database.pools.main, config.migrationsFolder);
    const ctx: ServerContext = {
      caller: serverCaller(config),
      db: database.pools.main,
      database,
      clock,
      bus: new Bus(database),
      config,
      log,
      scheduler: new Scheduler({ embedded: database.kind === "embedded", eventsPerSecond: config.ingestRate, clock }),
      settleRuns: (runIds) => settleBriefly(ctx, runIds),
      state: new Map(),
    };
    foldListeners(ctx).push(...FOLD_LISTENERS);
    attachmentListeners(ctx).push(readArrivedPatch);
    const installation = await install(ctx, env);
    await followPublicUrl(ctx);
    return {
      ctx,
      installation,
      sweep: () => sweepOnce(ctx),
      startSweeps: () => startSweeps(ctx),
      close: () => database.close(),
    };
  } catch (error) {
    await database.close();
    throw error;
  }
}
