import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { apiOf, uniqueKey } from "../support/api";
import { withSql } from "../support/postgres";
import { until } from "../support/process";
import { startServer } from "../support/server";
import { api, shared, startOwnServer } from "../support/shared";

const inDatabase = (work) => withSql(shared.databaseUrl, work);

/** On a busy machine a wait for a lock can time out. The reply then says to send the same request again. */
const untilAnswered = (call) => until(() => call().then((reply) => reply.status !== 503 && reply), "an answer");

test("of 50 decisions that race an expiry and a withdrawal, exactly one thing wins", async () => {
  // From long after the deadline to long before it, with the withdrawal at different places in the crowd.
  for (const [round, expiresInSeconds] of [0.001, 0.01, 0.02, 0.04, 0.08, 0.15, 60, 60].entries()) {
    const { id, runId } = await api.ask(uniqueKey(), { expiresInSeconds });
    const calls = Array.from(
      { length: 50 },
      (_, n) => () =>
        api.owner.post(`requests/${id}/decision`, { outcome: n % 2 ? "approved" : "rejected", note: `${n}` }),
    );
    calls.splice(round % 2 ? 0 : 25, 0, () => api.agent.delete(`requests/${id}`));
    const replies = await Promise.all(calls.map(untilAnswered));

    const final = await api.request(id);
    expect(replies.filter(({ status }) => status === 200)).toHaveLength(final.status === "expired" ? 0 : 1);
    for (const { status, body } of replies) {
      expect([200, 409]).toContain(status);
      expect(status === 200 ? body : body.request).toMatchObject({ status: final.status, decision: final.decision });
    }
    await until(async () => (await api.owner.get(`runs/${runId}`)).body.state === "working");
    const [counts] = await inDatabase(
      (sql) => sql`select (select count(*)::int from loopwatch.audit_entries where subject = ${id}) as audited,
        (select count(*)::int from loopwatch.run_log where run_id = ${runId} and type = 'request.closed') as logged`,
    );
    expect(counts).toEqual({ audited: 1, logged: 1 });
  }
});

test("a decision is audited with what the person was shown, or not recorded at all", async () => {
  // Its own server, since the lock below would hold up every other test's decisions.
  const server = await startOwnServer();
  onTestFinished(server.dispose);
  const own = apiOf(server.url);
  const key = uniqueKey();
  await own.send(
    key,
    { type: "run.started", goal: "Ship it" },
    { type: "verdict", ok: false, failures: [{ name: "tests" }] },
  );
  const action = { tool: "Bash", input: { command: "git push" } };
  const { id } = await own.ask(key, { action });
  const decision = { outcome: "approved", shown: ["1 check failing"] };

  await withSql(server.databaseUrl, (sql) =>
    sql.begin(async (blocker) => {
      await blocker`lock table loopwatch.audit_details in exclusive mode`;
      const refused = await own.owner.post(`requests/${id}/decision`, decision);
      expect([refused.status, refused.headers.get("retry-after")]).toEqual([503, expect.stringMatching(/^[123]$/)]);
    }),
  );
  expect((await own.request(id)).status).toBe("pending");

  await own.decide(id, decision);
  const [{ detail }] = await withSql(
    server.databaseUrl,
    (sql) =>
      sql`select detail from loopwatch.audit_details join loopwatch.audit_entries using (seq) where subject = ${id}`,
  );
  expect(JSON.parse(detail).shown).toMatchObject({
    request: { action },
    run: { goal: "Ship it", verified: false },
    screen: decision.shown,
  });
});

test("a decision reaches its agent while ingest holds the run's lock, and the run catches up afterwards", async () => {
  const key = uniqueKey();
  const { id, runId } = await api.ask(key);
  const floods = [];
  await inDatabase((sql) =>
    sql.begin(async (holder) => {
      await holder`select from loopwatch.runs where id = ${runId} for update`;
      floods.push(...Array.from({ length: 12 }, () => api.agent.post("events", { run: key, type: "heartbeat" })));
      const waiting = api.agent.get(`requests/${id}?wait=55`);
      await api.decide(id);
      expect((await waiting).body.status).toBe("decided");
    }),
  );
  await Promise.all(floods);
  await until(async () => (await api.run(key)).state === "working");
});

test("with NOTIFY off, a decision on one server still reaches a waiter on another", async () => {
  const other = await startServer({ databaseUrl: shared.databaseUrl, env: { LOOPWATCH_PG_NOTIFY: "0" } });
  try {
    const { id } = await api.ask(uniqueKey());
    const waiting = apiOf(other.url).agent.get(`requests/${id}?wait=55`);
    await until(async () => (await api.request(id)).lastPolledAt);
    await api.decide(id);
    const outcome = await Promise.race([
      waiting.then(({ body }) => body.status),
      sleep(40_000, "not woken", { ref: false }),
    ]);
    expect(outcome).toBe("decided");
  } finally {
    await other.dispose();
  }
});
