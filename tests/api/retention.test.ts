import { randomBytes } from "node:crypto";
import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { auditOf, exportOf } from "../support/audit";
import { serverForFile, serverForTest } from "../support/in-process/server";
import { verifyText } from "../support/in-process/verify";
import { addProject } from "../support/people";
import { until } from "../support/process";
import { OWNER } from "../support/server";

const server = await serverForFile();
const { api } = server;

const { url, owner } = api;
const many = (count: number, fields: object = {}) =>
  Array.from({ length: count }, (_, n) => ({ run: `many-${n}`, type: "run.started", ...fields }));

test("a project's name must be free, and fit in a URL", async () => {
  expect((await owner.post("projects", { name: "default" })).body.code).toBe("name_taken");
  for (const name of ["", "..", "a/b", "two words"]) expect((await owner.post("projects", { name })).status).toBe(422);
});

test("a deleted run takes its descendants and its audit details along, and the chain holds", async () => {
  const project = await addProject(url);
  const secret = uniqueKey("secret");
  await project.send("child", { type: "run.started", parent: secret });
  await project.send("neighbour", { type: "run.started" });
  const decided = await project.decide((await project.ask(secret, { title: secret })).id);
  await project.direct("child", { kind: "steer", text: secret });
  const pending = await project.ask("child");
  const wait = project.agent.get(`requests/${pending.id}?wait=55`);
  await until(async () => (await project.request(pending.id)).lastPolledAt);
  expect(await exportOf(url)).toContain(secret);

  expect((await owner.delete(`runs/${decided.runId}`)).body).toEqual({ deletedRuns: 2 });
  expect((await wait).status).toBe(404);
  expect((await project.agent.get("runs")).body.items).toMatchObject([{ key: "neighbour" }]);
  expect((await owner.delete(`runs/${decided.runId}`)).status).toBe(404);
  expect(await auditOf(url, decided.id)).toEqual([`${OWNER.email} decided a request.`]);
  expect(await auditOf(url, decided.runId)).toEqual([`${OWNER.email} deleted 2 runs from ${project.project}.`]);
  const exported = await exportOf(url);
  expect(exported).not.toContain(secret);
  expect((await verifyText(exported)).code).toBe(0);
});

test("a deleted project takes its runs and tokens along, and frees its name", async () => {
  const project = await addProject(url);
  const secret = uniqueKey("secret");
  await project.agent.post("events", many(70));
  await project.decide((await project.ask("many-69", { title: secret })).id);
  const listed = async () =>
    (await owner.get("projects?limit=1000")).body.items.find(({ name }) => name === project.project);
  expect(await listed()).toMatchObject({ runs: 70, retentionDays: 0 });

  expect((await owner.delete(`projects/${project.project}`)).body).toMatchObject({ deletedRuns: 70 });
  expect(await listed()).toBeUndefined();
  expect((await owner.post("projects", { name: project.project })).status).toBe(201);
  expect((await project.agent.get("runs")).status).toBe(401);
  const exported = await exportOf(url);
  expect(exported).not.toContain(secret);
  expect((await verifyText(exported)).code).toBe(0);
});

/** Walks the schema, so that a table added later is searched too. */
async function tablesHolding(text: string) {
  const holding = [];
  for (const { tablename } of await server.query(sql`select tablename from pg_tables where schemaname = 'loopwatch'`)) {
    const table = sql.identifier(tablename);
    const rows = await server.query(sql`select 1 from loopwatch.${table} as row where strpos(row::text, ${text}) > 0`);
    if (rows.length > 0) holding.push(tablename);
  }
  return holding;
}

/** Its outermost span never comes, as when the agent crashed. */
function traceOf(run: string | null, traceId: string, prompt: string) {
  const attributes = Object.entries({
    "openinference.span.kind": "AGENT",
    "input.value": prompt,
    ...(run && { "loopwatch.run": run }),
  }).map(([key, stringValue]) => ({ key, value: { stringValue } }));
  const times = { startTimeUnixNano: `${server.now() - 1000}000000`, endTimeUnixNano: `${server.now()}000000` };
  const ids = { traceId, spanId: (run ? "a" : "b").repeat(16), parentSpanId: "c".repeat(16) };
  const span = { ...ids, name: prompt, ...times, attributes };
  return { resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] };
}

test.each(["run", "project"])("no table keeps an agent's words once its %s is deleted", async (what) => {
  const project = await addProject(url);
  const [words, traceId] = [uniqueKey("words"), randomBytes(16).toString("hex")];
  const json = { "content-type": "application/json" };
  await project.agent.post("/v1/traces", traceOf(null, traceId, words), json);
  await project.direct(traceId, { kind: "steer", text: words });
  await project.agent.post("/v1/traces", traceOf("run", traceId, words), json);
  const match = { kind: "command", command: `echo ${words}` };
  const scope = { project: project.project, run: what === "run" ? "run" : undefined };
  const rule = (await owner.post("rules", { ...scope, outcome: "approved", match })).body;
  const { runId } = await project.ask("run", { action: { tool: "Bash", input: match.command } });
  await owner.delete(`rules/${rule.id}`);
  await project.send(
    "run",
    { type: "verdict", ok: false, failures: [{ name: words, output: words }] },
    { type: "run.finished", outcome: "failed", summary: words },
  );
  expect(await project.run(traceId)).toBeUndefined();
  expect(await tablesHolding(words)).toEqual(expect.arrayContaining(["audit_details", "run_log", "traces"]));

  await owner.delete(what === "run" ? `runs/${runId}` : `projects/${project.project}`);
  expect(await tablesHolding(words)).toEqual([]);
  expect((await verifyText(await exportOf(url))).code).toBe(0);
});

test("retention deletes only what is old, settled, and in a project that asked for it", async () => {
  const server = await serverForTest();
  const [pruned, untouched] = [await addProject(server.url), server.api];
  const daysAgo = (days: number) => ({ type: "run.started", source: "import", at: server.now() - days * 86_400_000 });
  await untouched.send("old", daysAgo(400));
  await pruned.agent.post("events", many(60, daysAgo(31)));
  for (const key of ["old-parent", "parent-of-recent", "pending", "just-decided"]) await pruned.send(key, daysAgo(40));
  await pruned.send("old-child", { ...daysAgo(40), parent: "old-parent" });
  await pruned.send("recent-child", { ...daysAgo(29), parent: "parent-of-recent" });
  await pruned.send("old-sibling", { ...daysAgo(40), parent: "parent-of-recent" });
  await pruned.send("wrong-clock", { ...daysAgo(40), source: "live" });
  await pruned.ask("pending", { blocking: false });
  await pruned.decide((await pruned.ask("just-decided")).id);
  await pruned.owner.post(`runs/${(await pruned.run("old-child")).id}/directives`, { kind: "steer", text: "Late" });
  await pruned.send("lone-parent", daysAgo(40));
  await pruned.send("lone-child", { ...daysAgo(40), parent: "lone-parent" });
  await pruned.owner.call("PATCH", `projects/${pruned.project}/settings`, { retentionDays: 30 });

  await server.sweep();
  const keys = async () => (await pruned.agent.get("runs?limit=1000")).body.items.map(({ key }) => key).sort();
  expect(await keys()).toEqual([
    "just-decided",
    "old-child",
    "old-parent",
    "old-sibling",
    "parent-of-recent",
    "pending",
    "recent-child",
    "wrong-clock",
  ]);
  expect(await untouched.run("old")).toBeDefined();
  const entries = (await pruned.owner.get("audit?action=project.pruned")).body.items;
  expect(entries.map(({ detail }) => detail.runs.length)).toEqual([11, 51]);
  expect(entries[0].summary).toBe(`Loopwatch deleted 11 runs from ${pruned.project}, after 30 days without activity.`);
  expect((await verifyText(await exportOf(server.url))).code).toBe(0);
});
