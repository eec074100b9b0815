import { expect, test } from "vitest";
import { onPostgres, serverForTest } from "../support/in-process/server";

const HOUR = 3_600_000;
/** 22:00 in Kolkata. */
const EVENING = Date.parse("2027-03-01T16:30:00Z");
const spend = (usd: number, more = {}) => ({
  type: "usage",
  model: "claude-opus-4-6",
  outputTokens: usd * 40_000,
  ...more,
});

async function withBudget() {
  const server = await serverForTest({ at: EVENING });
  const { api } = server;
  const configure = (settings: object) => api.owner.call("PATCH", "projects/default/settings", settings);
  await configure({ budgetUsdPerDay: 10, budgetTimeZone: "Asia/Kolkata" });
  for (const key of ["a", "b"]) await api.send(key, { type: "run.started" });
  /** Applies what each run is told, as a harness would, and gives the kinds. */
  async function obey(...keys: string[]) {
    await server.sweep();
    const told: string[] = [];
    for (const key of keys) {
      const { items } = (await api.agent.get(`directives?run=${key}`)).body;
      if (items.length > 0) await api.send(key, ...items.map(({ id }) => ({ type: "receipt", of: id })));
      told.push(items.map(({ kind }) => kind).join());
    }
    return told;
  }
  const pending = async () => (await api.owner.get("requests?status=pending")).body.items;
  return { server, api, configure, obey, pending };
}

test("at the budget every live run pauses, new ones too, and one request raises it for the day", async () => {
  const { server, api, obey, pending } = await withBudget();
  await api.send("a", spend(6), spend(50, { usedAt: new Date(EVENING - 23 * HOUR).toISOString() }));
  await api.send("old", spend(50, { source: "import" }));
  expect(await obey("a", "b")).toEqual(["", ""]);
  await api.send("b", spend(4));
  expect(await obey("a", "b")).toEqual(["pause", "pause"]);
  expect((await api.send("c", { type: "run.started" })).directives).toMatchObject([{ kind: "pause" }]);
  await api.direct("a", { kind: "resume" });
  await api.send("b", { type: "run.finished", outcome: "unknown" });
  expect(await obey("a", "c")).toEqual(["resume,pause", "pause"]);

  const [request, ...more] = await pending();
  expect([request.title, more]).toEqual(["Raise today's budget for default to $15, and go on?", []]);
  expect(request.context).toMatch(/about \$10\.00 of today's \$10.*Asia\/Kolkata/);
  await api.direct("c", { kind: "pause" });
  await api.decide(request.id);
  expect(await obey("a", "c")).toEqual(["resume", "pause"]);

  server.pass(2 * HOUR);
  await api.send("a", spend(11));
  expect([await obey("a"), (await pending()).length]).toEqual([["pause"], 1]);
});

test("left paused, nobody is asked again, and the runs go on at midnight in the budget's time zone", async () => {
  const { server, api, obey, pending } = await withBudget();
  await api.send("a", spend(12));
  await obey("a", "b");
  await api.decide((await pending())[0].id, { outcome: "rejected" });
  await api.send("b", spend(1));
  server.pass(2 * HOUR - 60_000);
  expect([await obey("a", "b"), await pending()]).toEqual([["", ""], []]);
  server.pass(60_000);
  expect(await obey("a", "b")).toEqual(["resume", "resume"]);
});

test.each([20, null])("changing the budget to %s lets go and takes the question back", async (budgetUsdPerDay) => {
  const { api, configure, obey, pending } = await withBudget();
  await api.send("b", { type: "run.started", limits: { costUsd: 11 } }, spend(12));
  expect(await obey("a", "b")).toEqual(["pause", "pause"]);
  await configure({ budgetUsdPerDay });
  expect(await obey("a", "b")).toEqual(["resume", ""]);
  expect(await pending()).toMatchObject([{ title: expect.stringContaining("cost limit") }]);
});

test("with no run left to pause nobody is asked, until one starts", async () => {
  const { api, configure, obey, pending } = await withBudget();
  for (const key of ["a", "b"]) await api.send(key, spend(6), { type: "run.finished", outcome: "unknown" });
  await obey();
  await obey();
  expect(await pending()).toEqual([]);
  await api.send("c", { type: "run.started" });
  expect([await obey("c"), (await pending()).length]).toEqual([["pause"], 1]);
  expect((await configure({ budgetTimeZone: "Mars/Olympus" })).text).toContain("Europe/Berlin");
});

test.runIf(onPostgres)("servers that start later find the spending, ask once, and act on the answer", async () => {
  const { server, api, obey, pending } = await withBudget();
  await api.send("a", spend(12));
  const joining = { databaseUrl: server.databaseUrl, at: server.now() };
  const others = [await serverForTest(joining), await serverForTest(joining)];
  await Promise.all(others.map((other) => other.sweep()));
  const [request, ...more] = await pending();
  expect([more, await obey("a", "b")]).toEqual([[], ["pause", "pause"]]);
  await others[0]?.api.decide(request.id);
  expect(await obey("a", "b")).toEqual(["resume", "resume"]);
});
