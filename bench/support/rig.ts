import { execFileSync } from "node:child_process";
import { createDatabase } from "../../tests/support/postgres";
import { cliOf } from "../../tests/support/process";
import { AGENT_TOKEN, PERSONAL_TOKEN, startServer } from "../../tests/support/server";
import { cpuMsOf } from "./cpu";
import type { Figure } from "./figure";
import { succeed } from "./http";

export const AS_AGENT = { authorization: `Bearer ${AGENT_TOKEN}` };
const AS_OWNER = { authorization: `Bearer ${PERSONAL_TOKEN}` };

export interface Setup {
  /** The built checkout to measure. */
  checkout: string;
  /** Null for the embedded database. */
  cluster: { url: string; pid: () => number | undefined } | null;
  /** How long a measure of steady load lasts. */
  seconds: number;
  /** How many agents make "many". */
  agents: number;
  /** How many past runs the screens are timed with. */
  runs: number;
}

export type Measure = (setup: Setup) => Promise<Figure[]>;

async function startRig({ checkout, cluster }: Setup) {
  const databaseUrl = cluster && (await createDatabase(cluster.url));
  const server = await startServer({ cli: cliOf(checkout), databaseUrl });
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
    /** The CPU time that the server and Postgres have used so far. */
    cpuMs: () => ({ server: cpuMsOf(server.pid()), postgres: cluster ? cpuMsOf(cluster.pid()) : 0 }),
    /** Resident memory. */
    megabytes: () => Number(execFileSync("ps", ["-o", "rss=", "-p", `${server.pid()}`], { encoding: "utf8" })) / 1024,
  };
}

export type Rig = Awaited<ReturnType<typeof startRig>>;

/** The CPU time, in milliseconds, that the server and Postgres use during `work`. */
export async function cpuDuring<T>(rig: Rig, work: () => Promise<T>) {
  const [before, began] = [rig.cpuMs(), performance.now()];
  const result = await work();
  const [after, elapsedMs] = [rig.cpuMs(), performance.now() - began];
  return { result, elapsedMs, server: after.server - before.server, postgres: after.postgres - before.postgres };
}

/** Measures on a new server with an empty database. */
export const onServer =
  (measure: (rig: Rig, setup: Setup) => Promise<Figure[]>): Measure =>
  async (setup) => {
    const rig = await startRig(setup);
    try {
      return await measure(rig, setup);
    } finally {
      await rig.server.dispose();
    }
  };
