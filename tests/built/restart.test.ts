import { expect, onTestFinished, test } from "vitest";
import { apiOf } from "../support/api";
import { until } from "../support/process";
import { startServer } from "../support/server";
import { shared, startOwnServer } from "../support/shared";

test("a request and its decision outlive a killed server", async () => {
  const server = await startOwnServer();
  try {
    const own = apiOf(server.url);
    const { id } = await own.ask("run", { key: "k" });
    await server.restart();
    expect(await own.ask("run", { key: "k" })).toMatchObject({ id, status: "pending" });
    await own.decide(id, { outcome: "rejected", note: "No" });
    await server.restart();
    expect((await own.agent.get(`requests/${id}?wait=5`)).body.decision.note).toBe("No");
    expect((await own.run("run")).state).toBe("working");
  } finally {
    await server.dispose();
  }
});

test.skipIf(shared.databaseUrl)(
  "a second server on the same folder is refused, kill -9 frees the folder, and SIGTERM ends an open wait",
  async () => {
    const server = await startOwnServer();
    onTestFinished(server.dispose);
    const own = apiOf(server.url);
    await expect(startServer({ args: ["--data", server.data] })).rejects.toThrow(/Another Loopwatch server is using/);
    const { id } = await own.ask("run");
    await server.restart();

    const waiting = own.agent.get(`requests/${id}?wait=55`);
    await until(async () => (await own.request(id)).lastPolledAt);
    expect(await server.stop()).toBe(0);
    expect((await waiting).body.status).toBe("pending");
  },
);
