import { drizzle } from "drizzle-orm/postgres-js";
import postgres from "postgres";
import type { Database } from "./database";
import { CHANNEL, startListener } from "./postgres-listener";
import { preparing } from "./postgres-prepared";

export interface PostgresOptions {
  /** Never through a pooler, which may not keep prepared statements. */
  prepare: boolean;
  notify: boolean;
  /** The self-test of LISTEN has failed. */
  onDeaf(): void;
}

/** Given several hosts, the driver would settle for a standby. */
const needsPrimary = (url: string) =>
  /\/\/([^/?]*@)?[^/?@]*,[^/?@]*([/?]|$)/.test(url) && !url.includes("target_session_attrs=");

/** A pooler greets its client with a process id of its own making. */
async function isDirect(client: postgres.Sql): Promise<boolean> {
  try {
    const result = await client`select pg_backend_pid() as pid`;
    return result[0]?.pid === result.state.pid;
  } catch {
    // The first real query reports the fault. Should that work after all, what suits a pooler works anywhere.
    return false;
  } finally {
    await client.end({ timeout: 0 });
  }
}

export async function openPostgres(url: string, options: PostgresOptions): Promise<Database> {
  const pool = (max: number, direct: boolean, prepare = false) =>
    postgres(url, {
      max,
      prepare,
      // PgBouncer can hand a connection on between pipelined queries, and their answers then never come.
      ...(!direct && { max_pipeline: 1 }),
      ...(needsPrimary(url) && { target_session_attrs: "primary" }),
      connect_timeout: 3,
      queue_timeout: 10,
      idle_timeout: 60,
      // The default backs off for up to 20 s, long after a restarted database is back.
      backoff: () => 0.25,
      onnotice: () => {},
      // A plan that was kept from when a table was small, or made for another search, can be far slower.
      connection: { application_name: "loopwatch", ...(prepare && { plan_cache_mode: "force_custom_plan" }) },
    });
  const direct = await isDirect(pool(1, false));
  const quick = (max: number) => (direct && options.prepare ? preparing(pool(max, direct, true)) : pool(max, direct));
  // Not ingest: that plan mode would also plan the check of a foreign key anew for each row.
  const pools = { main: quick(6), ingest: pool(4, direct), decisions: quick(3) };
  const lane = (client: postgres.Sql) => drizzle({ client, casing: "snake_case" });
  const send = (message: string) => pools.main.notify(CHANNEL, message);
  let listener: ReturnType<typeof startListener> | undefined;
  return {
    kind: "postgres",
    lanes: { main: lane(pools.main), ingest: lane(pools.ingest), decisions: lane(pools.decisions) },
    async notify(message) {
      if (options.notify && !listener?.isHopeless()) await send(message);
    },
    listen(onMessage) {
      // Where LISTEN fails, the shared poll still finds everything.
      if (!options.notify) return;
      listener = startListener({ connect: () => pool(1, false), send, onMessage, onDeaf: options.onDeaf });
    },
    hears: () => listener?.hears() ?? false,
    async close() {
      await Promise.all([listener?.stop(), ...Object.values(pools).map((client) => client.end({ timeout: 2 }))]);
    },
  };
}
