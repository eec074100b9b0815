import { sql } from "drizzle-orm";
import { expect, test, vi } from "vitest";
import { startSweeps } from "@/lib/server/boot/sweeps";
import { uniqueKey } from "../support/api";
import { onPostgres, serverForFile } from "../support/in-process/server";
import { withSql } from "../support/postgres";
import { until } from "../support/process";

const server = await serverForFile();
const { api, ctx } = server;

test("with nothing due, the frequent sweeps read none of their tables", async ({ onTestFinished }) => {
  await api.send(uniqueKey(), { type: "run.started" });
  await server.sweep();
  const sessions = new Set(Object.values(ctx.database.pools).map((pool) => pool._.session));
  const spies = [...sessions].map((session) => vi.spyOn(session, "prepareQuery"));
  onTestFinished(() => void vi.restoreAllMocks());
  await server.sweep();
  const statements = spies.flatMap(({ mock }) => mock.calls.map(([query]) => query.sql));
  const frequent = statements.filter((text) => /"(log_queue|outbox|deliveries|budgets|schedules)"/.test(text));
  expect(frequent).toEqual([expect.stringContaining("as due")]);
});

test.runIf(onPostgres)("a table that is locked holds up only the sweeps that need it", async () => {
  const { id } = await api.ask(uniqueKey(), { expiresInSeconds: 1 });
  server.pass(2000);
  let stop = async () => {};
  await withSql(server.databaseUrl ?? "", (client) =>
    client.begin(async (blocker) => {
      await blocker`lock table loopwatch.deliveries`;
      stop = startSweeps(ctx);
      // Not through the API, where a read would expire it.
      const status = async () => (await server.query(sql`select status from loopwatch.requests where id = ${id}`))[0];
      await until(async () => (await status())?.status !== "pending");
      expect(await status()).toEqual({ status: "expired" });
    }),
  ).finally(() => stop());
});
