import { drizzle } from "drizzle-orm/postgres-js";
import postgres from "postgres";
import { sendingAfter, withPreparedStatements } from "@/lib/patches/postgres-js";
import { type Database, FIRST_WAIT_MS, KEPT_PLAN_SETTINGS } from "./database";
import { CHANNEL, startListener } from "./postgres-listener";
import { readPostgresUrl } from "./postgres-url";
import { takingTurns } from "./turns";

export interface PostgresOptions {
  /** Never through a pooler, which may not keep prepared statements. */
  prepare: boolean;
  notify: boolean;
  /** The self-test of LISTEN has failed. */
  onDeaf(): void;
}

type Settings = Record<string, string | number>;

/** A plan that was kept from when a table was small, or made for another search, can be far slower. */
const PLAN_EACH_CALL = { plan_cache_mode: "force_custom_plan" };

/** Given several hosts, the driver would settle for a standby. */
const needsPrimary = (url: string) =>
  /\/\/([^/?]*@)?[^/?@]*,[^/?@]*([/?]|$)/.test(url) && !url.includes("target_session_attrs=");

/** How Postgres ("no pg_hba.conf entry … no encryption"), PgBouncer and hosted services refuse a plain connection. */
const WANTS_TLS = /pg_hba\.conf|\b(?:SSL|TLS)\b|encrypt|insecure/i;

/** Whether a pooler stands in between. A pooler gives its client a made-up process id, not the backend's. */
async function probe(client: postgres.Sql): Promise<"direct" | "pooled" | "wants_tls"> {
  try {
    const result = await client`select pg_backend_pid() as pid`;
    return result[0]?.pid === result.state.pid ? "direct" : "pooled";
  } catch (error) {
    if (error instanceof Error && WANTS_TLS.test(error.message)) return "wants_tls";
    // The settings for a pooler are safe on any connection, and the first real query will report the fault.
    return "pooled";
  } finally {
    await client.end({ timeout: 0 });
  }
}

export async function openPostgres(given: string, options: PostgresOptions): Promise<Database> {
  const { url, pooled, choosesTls } = readPostgresUrl(given);
  let triesTls = false;
  const pool = (max: number, direct: boolean, preparedWith?: Settings) =>
    postgres(url, {
      max,
      prepare: preparedWith !== undefined,
      // PgBouncer can hand a connection on between pipelined queries, and their answers then never come.
      ...(!direct && { max_pipeline: 1 }),
      ...(needsPrimary(url) && { target_session_attrs: "primary" }),
      ...(triesTls && { ssl: "prefer" as const }),
      connect_timeout: 3,
      queue_timeout: 10,
      idle_timeout: 60,
      // The default backs off for up to 20 s, long after a restarted database is back.
      backoff: () => 0.25,
      onnotice: () => {},
      connection: { application_name: "loopwatch", ...preparedWith },
    });
  let found = await probe(pool(1, false));
  triesTls = found === "wants_tls" && !choosesTls;
  if (triesTls) found = await probe(pool(1, false));
  const direct = found === "direct" && !pooled;
  const prepares = direct && options.prepare;
  const preparedPool = (max: number, settings: Settings) =>
    prepares ? withPreparedStatements(pool(max, direct, settings)) : pool(max, direct);
  const pools = {
    main: preparedPool(6, PLAN_EACH_CALL),
    ingest: preparedPool(4, { ...KEPT_PLAN_SETTINGS, lock_timeout: FIRST_WAIT_MS }),
    decisions: preparedPool(3, PLAN_EACH_CALL),
    now: preparedPool(3, {}),
  };
  const withDrizzle = (client: postgres.Sql) => drizzle({ client, casing: "snake_case" });
  const send = (message: string) => pools.main.notify(CHANNEL, message);
  const takeTurn = takingTurns();
  let listener: ReturnType<typeof startListener> | undefined;
  return {
    kind: "postgres",
    pools: {
      main: withDrizzle(pools.main),
      ingest: withDrizzle(pools.ingest),
      decisions: withDrizzle(pools.decisions),
    },
    forPages: withDrizzle(sendingAfter(takeTurn, pools.main)),
    forNow: withDrizzle(sendingAfter(takeTurn, pools.now)),
    ingestHasLockTimeout: prepares,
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
