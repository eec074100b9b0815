import { expect, onTestFinished, test } from "vitest";
import { apiOf } from "../support/api";
import { startServerAt } from "../support/clock";
import { withSql } from "../support/postgres";
import { until } from "../support/process";
import { api as sharedApi } from "../support/shared";

const THREE_IN_BERLIN = Date.parse("2030-07-01T01:00:00Z");
const DAY = 86_400_000;
const nightly = (task: string) => ({
  project: "default",
  task,
  cron: "0 3 * * *",
  timeZone: "Europe/Berlin",
  graceSeconds: 1,
});

test("a missed and a doubled start are raised, a streak is one lapse, and downtime raises nothing", async () => {
  const server = await startServerAt(THREE_IN_BERLIN - 600_000);
  onTestFinished(server.dispose);
  const api = apiOf(server.url);
  const listed = async (list: string) =>
    (await api.owner.get(list)).body.items.sort((a, b) => a.task.localeCompare(b.task));
  const open = async () => (await listed("lapses")).filter(({ task }) => task !== "probe");
  const dueAfter = async (at: number, task: string) =>
    Date.parse((await listed("schedules")).find((one) => one.task === task).dueAt) > at;
  const judgedUpTo = (at: number) =>
    until(async () => (await listed("schedules")).every(({ dueAt }) => Date.parse(dueAt) > at));
  /** A jump of the clock is downtime, so it is held short of the start until a sweep has moved the probe on. */
  async function liveThrough(due: number, starts: Record<string, object>) {
    // In the minute before the last, so that a sweep during these starts cannot move the probe that far.
    server.setClock(due - 110_000);
    for (const [run, fields] of Object.entries(starts)) await api.send(run, { type: "run.started", ...fields });
    await until(() => {
      server.setClock(due - 2000);
      return dueAfter(due - 60_000, "probe");
    });
    await judgedUpTo(due);
  }
  await api.owner.post("schedules", { ...nightly("probe"), cron: "* * * * *" });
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
  if (server.databaseUrl) {
    const news = await withSql(
      server.databaseUrl,
      (sql) => sql`select kind from loopwatch.outbox where subject = ${missed.id}`,
    );
    expect([...news]).toEqual([{ kind: "schedule" }]);
  }

  await api.send("late", { type: "run.started", task: "absent" });
  server.setClock(THREE_IN_BERLIN + 4 * DAY + 60_000);
  await judgedUpTo(server.now());
  expect(await open()).toEqual([]);
  expect((await api.owner.post(`lapses/${missed.id}/dismiss`)).body).toMatchObject({ open: false });
});

test("a bad schedule is refused with its cause, and a good one can be removed", async () => {
  const post = async (fields = {}) => (await sharedApi.owner.post("schedules", { ...nightly("tidy"), ...fields })).body;
  expect((await post({ cron: "nightly" })).detail).toContain("five cron fields");
  expect((await post({ timeZone: "Berlin" })).detail).toContain("not a time zone");
  const { id } = await post();
  expect((await post()).code).toBe("already_scheduled");
  expect((await sharedApi.owner.delete(`schedules/${id}`)).status).toBe(204);
  expect((await sharedApi.owner.delete(`schedules/${id}`)).status).toBe(404);
});
