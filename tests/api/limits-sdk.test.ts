import { expect, test } from "vitest";
import { Loopwatch } from "@/lib/sdk";
import { uniqueKey } from "../support/api";
import { serverForFile } from "../support/in-process/server";
import { until } from "../support/process";
import { AGENT_TOKEN } from "../support/server";

const server = await serverForFile();
const { api } = server;

test("a loop on the SDK runs 3 iterations under a limit of 3, and a resume does not earn it another", async () => {
  const client = new Loopwatch({ url: server.url, token: AGENT_TOKEN, spool: false });
  const run = client.run(uniqueKey()).start();
  const controls = run.controls();
  await client.flush({ timeoutMs: 300_000 });
  await api.owner.call("PATCH", `runs/${(await api.run(run.key)).id}/limits`, { iterations: 3 });
  const ran = [];
  async function loop() {
    for (let n = 1; n <= 9; n++) {
      // The server's clock stands still unless it is set, and the SDK's would seem to run fast.
      server.setClock(Math.max(server.now(), Date.now()));
      run.report({ type: "iteration.started", n });
      await controls.checkpoint();
      if (controls.stopped.aborted) return;
      ran.push(n);
    }
  }
  const ended = loop();
  const request = await until(async () => (await api.pending(run.key))[0]);
  const { id } = await api.direct(run.key, { kind: "resume" });
  await until(async () => (await api.events(run.key)).some(({ of }) => of === id));
  await api.decide(request.id, { outcome: "rejected" });
  await ended;
  await client.close();
  expect(ran).toEqual([1, 2, 3]);
});
