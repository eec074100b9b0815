import { fork } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { end, freePort } from "../tests/support/process";
import { batchesOf } from "./support/events";
import { msOf } from "./support/figure";
import { sendAll, succeed } from "./support/http";
import { onServer, type Rig } from "./support/rig";

const [WARM_UP, MEASURED] = [batchesOf("warm", 80), batchesOf("measured", 320)];

async function eventsPerSecond(send: (batch: string) => Promise<unknown>): Promise<number> {
  await sendAll(WARM_UP, send);
  return (MEASURED.length * 200 * 1000) / (await msOf(() => sendAll(MEASURED, send)));
}

async function bareRate({ server }: Rig): Promise<number> {
  await server.stop();
  const port = await freePort();
  const env = { ...process.env, ...server.env, PORT: `${port}`, LOOPWATCH_DATA: server.data };
  const child = fork(path.join(import.meta.dirname, "support", "bare-route.ts"), { env });
  try {
    await once(child, "message", { signal: AbortSignal.timeout(60_000) });
    return await eventsPerSecond((batch) => succeed(`http://127.0.0.1:${port}`, {}, batch));
  } finally {
    await end(child, "SIGKILL");
  }
}

export const ingest = onServer(async (rig) => {
  const diagnosed = await eventsPerSecond(rig.send);
  const bare = await bareRate(rig);
  return [
    { what: "Events in batches of 200, diagnosed", value: diagnosed, unit: "a second" },
    { what: "The same, only parsed and inserted", value: bare, unit: "a second" },
    { what: "Diagnosed, as a share of that", value: (diagnosed / bare) * 100, unit: "%", atLeast: 40 },
  ];
});
