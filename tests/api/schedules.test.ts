import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { serverForFile } from "../support/in-process/server";

const THREE_IN_BERLIN = Date.parse("2030-07-01T01:00:00Z");
const DAY = 86_400_000;
const server = await serverForFile({ at: THREE_IN_BERLIN - 600_000 });
const { api } = server;
const nightly = (task: string) => ({
  project: "default",
  task,
  cron: "0 3 * * *",
  timeZone: "Europe/Berlin",
  graceSeconds: 1,
});

test("a missed and a doubled start are raised, a streak is one lapse, and downtime raises nothing", async () => {
  const listed = async (list: string) =>
    (await api.owner.get(list)).body.items.sort((a, b) => a.task.localeCompare(b.task));
  const open = () => listed("lapses");
  async function expectJudgedUpTo(at: number) {
    for (const { dueAt } of await listed("schedules")) expect(Date.parse(dueAt)).toBeGreaterThan(at);
  }
  async function liveThrough(due: number, starts: Record<string, object>) {
    server.setClock(due - 110_000);
    for (const [run, fields] of Object.entries(starts)) await api.send(run, { type: "run.started", ...fields });
    server.setClock(due - 2000);
    await server.sweepFor(5000);
    await expectJudgedUpTo(due);
  }
  for (const task of ["absent", "fine", "same-key", "twice"]) await api.owner.post("schedules", nightly(task));

  await liveThrough(THREE_IN_BERLIN, {
    a: { task: "fine" },
    attempt: { task: "fine", parent: "a" },
    imported: { task: "absent", source: "import" },
    nightly: { task: "same-key" },
    b: { task: "twice" },
    c: { task: "twice" },
  });
  const [missed, doubled, ...others] = await open();
  expect([missed.summary, doubled.summary, others]).toEqual([
    "`absent` did not start on 1 Jul, 03:00 CEST.",
    "`twice` started twice on 1 Jul, 03:00 CEST.",
    [],
  ]);

  await api.send("nightly", { type: "run.finished", outcome: "succeeded" });
  await liveThrough(THREE_IN_BERLIN + DAY, {
    a: { title: "An update of yesterday's run" },
    d: { task: "fine" },
    e: { task: "twice" },
    nightly: { task: "same-key" },
  });
  expect(await open()).toMatchObject([{ id: missed.id, count: 2 }]);
  const news = await server.query(sql`select kind from loopwatch.outbox where subject = ${missed.id}`);
  expect(news).toEqual([{ kind: "schedule" }]);

  await api.send("late", { type: "run.started", task: "absent" });
  server.setClock(THREE_IN_BERLIN + 4 * DAY + 60_000);
  await server.sweepFor(5000);
  await expectJudgedUpTo(server.now());
  expect(await open()).toEqual([]);
  expect((await api.owner.post(`lapses/${missed.id}/dismiss`)).body).toMatchObject({ open: false });
});

test("a bad schedule is refused with its cause, and a good one can be removed", async () => {
  const post = async (fields = {}) => (await api.owner.post("schedules", { ...nightly("tidy"), ...fields })).body;
  expect((await post({ cron: "nightly" })).detail).toContain("five cron fields");
  expect((await post({ timeZone: "Berlin" })).detail).toContain("not a time zone");
  const { id } = await post();
  expect((await post()).code).toBe("already_scheduled");
  expect((await api.owner.delete(`schedules/${id}`)).status).toBe(204);
  expect((await api.owner.delete(`schedules/${id}`)).status).toBe(404);
});
