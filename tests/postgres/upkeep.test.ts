import { expect, onTestFinished, test } from "vitest";
import { apiOf, uniqueKey } from "../support/api";
import { createDatabase, startPostgres, withSql } from "../support/postgres";
import { until } from "../support/process";
import { startServer } from "../support/server";
import { api, shared, startOwnServer } from "../support/shared";

const failing = { type: "tool.finished", tool: "Bash", input: "make", output: "Error: no rule", exitCode: 2 };
const outboxOf = (runId: string) =>
  withSql(shared.databaseUrl, (sql) => sql`select kind, "group" from loopwatch.outbox where run_id = ${runId}`);

test("a new version of the fold rebuilds a run from its log, keeps dismissals, and tells nobody", async () => {
  const key = uniqueKey();
  await api.send(key, ...Array(300).fill(failing), { type: "verdict", ok: false });
  await api.owner.post(`findings/${(await api.run(key)).findings.at(-1).id}/dismiss`);
  await api.send(key, ...Array(6).fill({ ...failing, input: "deploy", output: "fatal: denied" }));
  const before = await api.run(key);
  const notices = await outboxOf(before.id);
  expect(notices.length).toBeGreaterThan(0);

  await withSql(
    shared.databaseUrl,
    (sql) =>
      sql`update loopwatch.runs set fold = '{"older": "shape"}', fold_version = 0, summary_version = 0,
          summary = (summary::jsonb || '{"eventCount": -1, "alarms": []}')::json where id = ${before.id}`,
  );
  await until(async () => (await api.run(key)).eventCount > 0);
  expect(await api.run(key)).toEqual(before);
  expect(await api.verdicts(key)).toHaveLength(1);
  expect(await outboxOf(before.id)).toHaveLength(notices.length);
});

test("a request filed twice is one notice, silences on a host share a group, and an import is no news", async () => {
  const [asking, imported, dead] = [uniqueKey(), uniqueKey(), uniqueKey()];
  await api.ask(asking, { key: "k" });
  expect(await outboxOf((await api.ask(asking, { key: "k" })).runId)).toMatchObject([{ kind: "request" }]);
  await api.send(imported, ...Array(6).fill({ ...failing, source: "import" }));
  expect(await outboxOf((await api.run(imported)).id)).toHaveLength(0);
  await api.send(dead, { type: "run.started", host: "box", quietSeconds: 0.5 });
  await until(async () => (await api.run(dead)).state === "stuck");
  expect(await outboxOf((await api.run(dead)).id)).toMatchObject([{ kind: "stuck", group: "silent on box" }]);
});

test("a run last heard before the server's downtime gets its whole quiet time again", async () => {
  const server = await startOwnServer();
  onTestFinished(server.dispose);
  const own = apiOf(server.url);
  await own.send("run", { type: "run.started" });
  await server.stop();
  const deadline = async () =>
    (await withSql(server.databaseUrl, (sql) => sql`select deadline_at from loopwatch.runs`))[0].deadline_at;
  await withSql(
    server.databaseUrl,
    (sql) =>
      sql`update loopwatch.runs set deadline_at = now() - interval '1 hour',
          fold = jsonb_set(fold::jsonb, '{clock,quietFrom}', to_jsonb(extract(epoch from now() - interval '2 hours') * 1000))::json`,
  );
  await server.start();
  await until(async () => (await deadline()) > new Date());
  expect(await own.run("run")).toMatchObject({ state: "working", findings: [] });
});

test("servers that start together migrate and set up once", async () => {
  const databaseUrl = await createDatabase(shared.databaseUrl);
  const servers = await Promise.all([1, 2, 3].map(() => startServer({ databaseUrl })));
  onTestFinished(() => Promise.all(servers.map((server) => server.dispose())));
  const [counts] = await withSql(
    databaseUrl,
    (sql) =>
      sql`select (select count(*)::int from loopwatch.people) as people, (select count(*)::int from loopwatch.tokens) as tokens,
          (select count(*)::int from pg_tables where schemaname not in ('loopwatch', 'pg_catalog', 'information_schema')) as elsewhere`,
  );
  expect(counts).toEqual({ people: 1, tokens: 2, elsewhere: 0 });
});

test("a database from a newer version is refused", async () => {
  const server = await startOwnServer();
  onTestFinished(server.dispose);
  await server.stop();
  await withSql(server.databaseUrl, (sql) => sql`insert into loopwatch.migrations values (999, 'from the future')`);
  await expect(server.start()).rejects.toThrow(/newer or different version/);
});

test("while the database is down every route answers 503, and afterwards nothing is lost", async () => {
  const cluster = await startPostgres();
  const server = await startServer({ databaseUrl: cluster.url });
  onTestFinished(async () => {
    await server.dispose();
    await cluster.dispose();
  });
  const own = apiOf(server.url);
  const { id } = await own.ask("run");
  await cluster.stop();
  const replies = await Promise.all([
    own.agent.get("/api/health"),
    own.agent.post("events", { run: "run", type: "heartbeat" }),
    own.agent.get(`requests/${id}?wait=1`),
    own.owner.post(`requests/${id}/decision`, { outcome: "approved" }),
  ]);
  for (const { status, headers } of replies)
    expect([status, headers.get("retry-after")]).toEqual([503, expect.stringMatching(/^[123]$/)]);
  await cluster.start();
  await until(async () => (await own.agent.get("/api/health")).status === 200);
  expect((await own.decide(id)).status).toBe("decided");
});
