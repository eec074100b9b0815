import { eq, sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { dismissals, runLog, runs } from "@/db/schema/runs";
import { uniqueKey } from "../support/api";
import { serverForFile } from "../support/in-process/server";

const server = await serverForFile();
const { api } = server;

const stats = (exitCode: number) => ({
  type: "tool.finished",
  tool: "Bash",
  input: { command: "tool stats" },
  output: exitCode ? "Error: no logs folder" : "4 logs",
  exitCode,
});

async function iterate(facts: object, exitCode = 1): Promise<string> {
  const key = uniqueKey();
  await server.pass(1000);
  await api.send(key, { type: "run.started", ...facts }, stats(exitCode), {
    type: "run.finished",
    outcome: "succeeded",
  });
  return key;
}

const openOn = async (key: string) =>
  (await api.run(key)).findings.filter(({ open }) => open).map(({ summary }) => summary);
const THIRD = "`tool stats` has failed with `Error: no logs folder` in 3 iterations in a row.";

test("a loop is warned of an error that each of its child runs leaves, until one gets past it", async () => {
  const parent = uniqueKey();
  await api.send(parent, { type: "run.started" });
  await iterate({ parent });
  await iterate({ parent });
  expect(await openOn(parent)).toEqual([]);
  await iterate({ parent });
  expect(await openOn(parent)).toEqual([THIRD]);
  await iterate({ parent }, 0);
  expect(await openOn(parent)).toEqual([]);
});

test("where runs only share a task, the latest has the warning", async () => {
  const task = uniqueKey();
  await iterate({ task });
  await iterate({ task: "another" }, 0);
  expect(await openOn(await iterate({ task }))).toEqual([]);
  expect(await openOn(await iterate({ task }))).toEqual([THIRD]);
});

test("a dismissal under a cause of release 0.1.0 holds after the rebuild", async () => {
  const key = uniqueKey();
  await api.send(key, ...Array(6).fill(stats(1)));
  const { id, findings } = await api.run(key);
  await api.owner.post(`findings/${findings[0]?.id}/dismiss`);
  const { db } = server.ctx;
  await db.update(dismissals).set({ cause: "1x2y3z" }).where(eq(dismissals.runId, id));
  await db
    .update(runLog)
    .set({ body: sql`'{"type":"finding.dismissed","reason":"repeating","cause":"1x2y3z"}'` })
    .where(sql`${runLog.runId} = ${id} and ${runLog.type} = 'finding.dismissed'`);
  await db.update(runs).set({ foldVersion: 0, summaryVersion: 0 }).where(eq(runs.id, id));
  await server.sweep();
  await api.send(key, stats(1));
  expect(await api.run(key)).toMatchObject({ state: "working", findings: [{ open: true, dismissed: true }] });
});
