import { eq, sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { runs } from "@/db/schema/runs";
import { transact } from "@/lib/server/context/transact";
import { queueServerEntries } from "@/lib/server/runs/log/queue";
import { foldListeners, writeRun } from "@/lib/server/runs/log/write";
import { uniqueKey } from "../support/api";
import { onPostgres, serverForFile, serverForTest } from "../support/in-process/server";
import { until } from "../support/process";

const server = await serverForFile();
const { api } = server;

function stepOf(n: number) {
  if (n % 3 === 0) return { tool: "Edit", input: { file_path: `src/${n % 4}.ts`, new_string: `${n}` } };
  const output = ` FAIL  a.test.ts > case ${n % 2}\n      Tests  1 failed | 3 passed (4)\n`;
  return { tool: "Bash", input: { command: "npx vitest run" }, output, exitCode: 1 };
}
const events = Array.from({ length: 45 }, (_, n) => ({
  type: "tool.finished",
  id: `e${n}`,
  at: server.now() - 60_000 + n * 1000,
  ...stepOf(n),
}));

async function sendEach(to: typeof api, key: string, from: number, end: number) {
  for (const event of events.slice(from, end)) await to.send(key, event);
}

async function isCached(key: string) {
  const [run] = await server.ctx.db.select({ fold: runs.fold }).from(runs).where(eq(runs.key, key));
  return run?.fold?.cached !== undefined && !("steps" in run.fold);
}

/** What the cache holds, as the run's lock gives it, and what follows from it. */
async function outcomeOf(key: string) {
  const { id, state, progress, findings } = await api.run(key);
  const memory = await transact(server.ctx, "main", (tx) =>
    writeRun(tx, id, async ({ run }) => JSON.stringify([run.fold?.steps, run.fold?.progress.derived], withoutArrival)),
  );
  return {
    state,
    progress,
    findings: findings.map(({ summary }) => summary),
    verdicts: await api.verdicts(key),
    memory,
  };
}
const withoutArrival = (name: string, value: unknown) => (name === "receivedAt" ? undefined : value);

const inOneBatch = uniqueKey();
await api.send(inOneBatch, ...events);
const expected = await outcomeOf(inOneBatch);

test("events that come one by one leave part of the fold to the cache, and give the same run", async () => {
  const key = uniqueKey();
  await sendEach(api, key, 0, 45);
  expect(await isCached(key)).toBe(true);
  expect(expected.findings).not.toEqual([]);
  expect(await outcomeOf(key)).toEqual(expected);
});

test.each([10, 40])("a server that has lost its cache after %i events folds that part again", async (count) => {
  const key = uniqueKey();
  await sendEach(api, key, 0, count);
  expect(await isCached(key)).toBe(true);
  server.ctx.state.delete("fold cache");
  await sendEach(api, key, count, 45);
  expect(await outcomeOf(key)).toEqual(expected);
});

test("an event that is rolled back after it was folded leaves nothing in the cache", async () => {
  const key = uniqueKey();
  await sendEach(api, key, 0, 40);
  foldListeners(server.ctx).push(() => Promise.reject(new Error("The listener has failed.")));
  const refused = await api.agent.post("events", { ...events[40], run: key, id: "lost", input: { command: "make" } });
  foldListeners(server.ctx).pop();
  expect([refused.status, server.takeErrors().length]).toEqual([500, 1]);
  await sendEach(api, key, 40, 45);
  expect(await outcomeOf(key)).toEqual(expected);
});

test.runIf(onPostgres)("two servers that take a run's events in turns give the same run", async () => {
  const other = await serverForTest({ databaseUrl: server.databaseUrl, at: server.now() });
  const key = uniqueKey();
  for (let turn = 0; turn < 5; turn++) {
    await sendEach(turn % 2 ? other.api : api, key, turn * 9, turn * 9 + 9);
    expect(await isCached(key)).toBe(true);
  }
  expect(await outcomeOf(key)).toEqual(expected);
});

test.runIf(onPostgres)("what a run's holder queues goes into the log before an event that waited for it", async () => {
  const key = uniqueKey();
  const { id } = (await api.send(key, { type: "run.started" })).runs[0];
  let sent: Promise<unknown> | undefined;
  await transact({ ...server.ctx, settleRuns: async () => {} }, "main", async (tx) => {
    await tx.db.update(runs).set({ limitCheckAt: null }).where(eq(runs.id, id));
    sent = api.send(key, { type: "heartbeat" });
    const waiting = sql`select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
    await until(async () => (await server.query(waiting)).length > 0, "the event to wait for the lock");
    await queueServerEntries(tx, [{ runId: id, note: { type: "review.wanted" } }]);
  });
  await sent;
  const log = await server.query(sql`select type from loopwatch.run_log where run_id = ${id} order by n`);
  expect(log.map(({ type }) => type)).toEqual(["run.started", "review.wanted", "heartbeat"]);
});
