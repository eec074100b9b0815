import { execFileSync } from "node:child_process";
import { createDatabase } from "../../tests/support/postgres";
import { AGENT_TOKEN, PERSONAL_TOKEN, startServer } from "../../tests/support/server";
import type { Figure } from "./figure";
import { succeed } from "./http";

export const AS_AGENT = { authorization: `Bearer ${AGENT_TOKEN}` };
const AS_OWNER = { authorization: `Bearer ${PERSONAL_TOKEN}` };

/** A Postgres cluster's URL, or null for the embedded database. */
export type Cluster = string | null;
export type Measure = (cluster: Cluster) => Promise<Figure[]>;

async function startRig(cluster: Cluster) {
  const server = await startServer({ databaseUrl: cluster && (await createDatabase(cluster)) });
  const as = (headers: Record<string, string>) => async (path: string, body?: object | string) => {
    const text = typeof body === "object" && !(body instanceof Uint8Array) ? JSON.stringify(body) : body;
    return JSON.parse(await succeed(`${server.url}/api/v1/${path}`, headers, text));
  };
  const agent = as(AS_AGENT);
  return {
    server,
    agent,
    owner: as(AS_OWNER),
    async send(events: object | string | Uint8Array): Promise<void> {
      const { rejected } = await agent("events", events);
      if (rejected.length > 0) throw new Error(`An event was rejected: ${rejected[0].error}`);
    },
    /** Resident memory. */
    megabytes: () => Number(execFileSync("ps", ["-o", "rss=", "-p", `${server.pid()}`], { encoding: "utf8" })) / 1024,
  };
}

export type Rig = Awaited<ReturnType<typeof startRig>>;

/** Measures on a new server with an empty database. */
export const onServer =
  (measure: (rig: Rig, cluster: Cluster) => Promise<Figure[]>): Measure =>
  async (cluster) => {
    const rig = await startRig(cluster);
    try {
      return await measure(rig, cluster);
    } finally {
      await rig.server.dispose();
    }
  };
