import { drizzle } from "drizzle-orm/postgres-js";
import postgres from "postgres";
import type { Database } from "./database";

const CHANNEL = "loopwatch";

export interface PostgresOptions {
  /** Off behind a pooler that has no prepared statements. */
  prepare: boolean;
  notify: boolean;
}

export function openPostgres(url: string, options: PostgresOptions): Database {
  const pool = (max: number) =>
    postgres(url, {
      max,
      prepare: options.prepare,
      connect_timeout: 3,
      queue_timeout: 10,
      idle_timeout: 60,
      // The default backs off for up to 20 s, long after a restarted database is back.
      backoff: () => 0.25,
      onnotice: () => {},
      connection: { application_name: "loopwatch" },
    });
  const pools = { main: pool(6), ingest: pool(4), decisions: pool(3) };
  const lane = (client: postgres.Sql) => drizzle({ client, casing: "snake_case" });
  return {
    kind: "postgres",
    lanes: { main: lane(pools.main), ingest: lane(pools.ingest), decisions: lane(pools.decisions) },
    async notify(message) {
      if (options.notify) await pools.main.notify(CHANNEL, message);
    },
    listen(onMessage) {
      // Where LISTEN fails, the shared poll still finds everything.
      if (options.notify) pools.main.listen(CHANNEL, onMessage).catch(() => {});
    },
    async close() {
      await Promise.all(Object.values(pools).map((client) => client.end({ timeout: 2 })));
    },
  };
}
