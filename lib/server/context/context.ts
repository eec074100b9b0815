import type { Database, Db } from "@/db/database";
import type { Bus } from "../platform/bus";
import type { Clock } from "../platform/clock";
import type { Config } from "../platform/config";
import type { Log } from "../platform/log";
import type { Scheduler } from "../platform/scheduler";
import type { Caller, Server } from "./caller";

/** All that server code needs from outside, as its first argument. `createServer` makes one. */
export interface Context<C extends Caller = Caller> {
  caller: C;
  /** The main pool or, inside `transact`, the transaction. */
  db: Db;
  database: Database;
  clock: Clock;
  bus: Bus;
  config: Config;
  log: Log;
  scheduler: Scheduler;
  /** Folds what a transaction has queued for these runs. `transact` calls it after the commit. */
  settleRuns(runIds: string[]): Promise<void>;
  /** Read it through `serverState`. */
  state: Map<string, unknown>;
}

export type ServerContext = Context<Server>;

/** The context inside `transact`. */
export interface Tx<C extends Caller = Caller> extends Context<C> {
  /** Emits these topics on the bus, once the transaction has committed. */
  announce(...topics: string[]): void;
  /**
   * The projects that it changes. If it has any, `CHANGED` reaches only those who see one of them. An agent's project, a
   * folded run's and an audit entry's are added by themselves.
   */
  changedProjects: Set<string>;
  /** Runs `step` after all other work of the transaction. */
  beforeCommit(step: () => Promise<void>): void;
  /** Runs `step` once the transaction has committed. */
  afterCommit(step: () => void): void;
  /** The runs that `settleRuns` is given after the commit. */
  unsettledRuns: Set<string>;
}

export const serverCaller = (config: Config): Server => ({
  kind: "server",
  // The sweeps keep one caller for as long as the server runs, and the public address can change meanwhile.
  get baseUrl() {
    return config.publicUrl ?? config.localUrl;
  },
});

/** For work that is Loopwatch's own, whoever set it off, and whose results go to no caller. It sees every project. */
export const asServer = <C extends Context>(ctx: C) => ({ ...ctx, caller: serverCaller(ctx.config) });

/**
 * Declares something that each server keeps in memory, such as a cache. A module's own variable would not do: Next loads
 * a module once for routes, once for pages and once for sweeps, and tests run several servers in one process.
 */
export function serverState<T>(name: string, create: () => T): (ctx: Context) => T {
  return ({ state }) => {
    if (!state.has(name)) state.set(name, create());
    return state.get(name) as T;
  };
}
