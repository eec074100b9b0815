import { randomUUID } from "node:crypto";
import { apiOf, signIn } from "../tests/support/api";
import { createDatabase } from "../tests/support/postgres";
import { startServer } from "../tests/support/server";
import type { Figure } from "./support/figure";
import { countingProxy } from "./support/proxy";
import type { Measure } from "./support/rig";

const CALLS = 50;

async function roundTrips(cluster: string, prepare: boolean): Promise<Figure[]> {
  const proxy = await countingProxy(await createDatabase(cluster));
  const server = await startServer({ databaseUrl: proxy.url.href, env: { LOOPWATCH_PG_PREPARE: prepare ? "1" : "0" } });
  try {
    const api = apiOf(server.url);
    const { cookie } = await signIn(server.url);
    const calls = {
      "Asking and deciding": async () => api.decide((await api.ask(randomUUID())).id),
      "The Now screen": async () => (await fetch(server.url, { headers: { cookie } })).text(),
    };
    const figures: Figure[] = [];
    for (const [name, call] of Object.entries(calls)) {
      // Each connection prepares a statement the first time that it runs it.
      for (let n = 0; n < CALLS; n++) await call();
      const before = proxy.trips();
      for (let n = 0; n < CALLS; n++) await call();
      const what = `${name}, ${prepare ? "with" : "without"} prepared statements`;
      figures.push({ what, value: (proxy.trips() - before) / CALLS, unit: "trips" });
    }
    return figures;
  } finally {
    await server.dispose();
    proxy.close();
  }
}

/** What lib/patches/postgres-js.ts saves. */
export const prepared: Measure = async ({ cluster }) =>
  cluster ? [...(await roundTrips(cluster.url, true)), ...(await roundTrips(cluster.url, false))] : [];
