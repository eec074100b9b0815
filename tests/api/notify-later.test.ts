// What is sent after something has been in its way: a mute, a dead destination, a backlog, a clock that was set back.
import { afterAll, expect, test } from "vitest";
import { serverForFile } from "../support/in-process/server";
import { addProject } from "../support/people";
import { addDestination, startReceiver } from "../support/receiver";

const receiver = await startReceiver();
const server = await serverForFile({ env: receiver.env });
const { owner } = server.api;
afterAll(receiver.close);

const [MINUTE, HOUR] = [60_000, 3_600_000];
const failing = {
  type: "tool.finished",
  tool: "Bash",
  input: { command: "make" },
  output: "Error: no rule",
  ok: false,
};
const stuckAt = (at: number) => Array.from({ length: 7 }, (_, n) => ({ ...failing, at: at + n }));

/** Lets this much time pass, and what is then due go out. */
async function deliverAfter(ms = 0) {
  await server.sweep();
  server.pass(ms);
  await server.sweepFor(5000);
}

async function watched(preferences = {}, ...answers) {
  const api = await addProject(server.url);
  const inbox = receiver.inbox(...answers);
  const hook = await addDestination(server.url, inbox.url, { project: api.project, ...preferences });
  const sent = () => inbox.got.map(({ body }) => JSON.parse(body).data.items.map(({ title }) => title));
  return { api, hook, sent };
}

test("unmuting a run sends what still waits in it and its children, once", async () => {
  const { api, sent } = await watched();
  const [{ id }] = (await api.send("parent", { type: "run.started" })).runs;
  await api.send("child", { type: "run.started", parent: "parent" });
  await owner.call("PUT", `runs/${id}/mute`);
  await api.ask("child", { title: "Waits" });
  const answered = await api.ask("parent", { title: "Answered" });
  await deliverAfter();
  await api.decide(answered.id);
  expect(sent()).toEqual([]);
  for (const method of ["DELETE", "PUT", "DELETE"]) {
    await owner.call(method, `runs/${id}/mute`);
    await deliverAfter(MINUTE);
  }
  expect(sent()).toEqual([["Approval: Waits"]]);
});

test("a dead destination that works again is sent what it missed", async () => {
  const { api, hook, sent } = await watched({}, [410]);
  await api.ask("run", { title: "Refused" });
  await deliverAfter();
  await api.ask("run", { title: "Meanwhile" });
  await deliverAfter();
  await owner.post(`destinations/${hook.id}/test`);
  await deliverAfter();
  expect(sent().slice(2)).toEqual([["Approval: Refused", "Approval: Meanwhile"]]);
});

test("a two-day-old spool that arrives in parts tells nobody", async () => {
  const { api, sent } = await watched({ finished: true });
  const then = server.now() - 48 * HOUR;
  await api.send("old", ...stuckAt(then));
  await deliverAfter(HOUR);
  await api.send("old", { type: "run.finished", outcome: "succeeded", at: then + MINUTE });
  await deliverAfter(HOUR);
  expect(sent()).toEqual([]);
});

test("a backlog of some hours is given time to end, and a run that is still stuck after it is announced", async () => {
  const { api, sent } = await watched();
  const then = server.now() - 3 * HOUR;
  for (const run of ["ends", "lasts"])
    await api.send(run, { type: "run.started", quietSeconds: 86_400, at: then }, ...stuckAt(then + 1));
  await deliverAfter(5 * MINUTE);
  expect(sent()).toEqual([]);
  await api.send("ends", { type: "run.finished", outcome: "succeeded", at: then + MINUTE });
  await deliverAfter(15 * MINUTE);
  expect(sent()).toEqual([["Stuck: lasts"]]);
});

test("a pause that an old spool causes tells nobody", async () => {
  const { api, sent } = await watched();
  await owner.call("PATCH", `projects/${api.project}/settings`, { pauseWhenStuck: true });
  await api.send("old", ...stuckAt(server.now() - 48 * HOUR));
  await deliverAfter(HOUR);
  expect([(await api.pending("old")).length, sent()]).toEqual([1, []]);
  await api.send("old", { type: "run.finished", outcome: "failed", at: server.now() - 48 * HOUR });
});

test("a live run whose clock is a day slow is announced when it is stuck", async () => {
  const { api, sent } = await watched();
  for (let round = 0; round < 5; round++) {
    await api.send("slow", ...stuckAt(server.now() - 24 * HOUR));
    await deliverAfter(6 * MINUTE);
  }
  expect(sent()).toEqual([["Stuck: slow"]]);
});

test("with the clock set back an hour, what was queued and what comes next are sent", async () => {
  const { api, sent } = await watched();
  await api.ask("run", { title: "Before" });
  await deliverAfter();
  await api.ask("run", { title: "Queued" });
  await server.sweep();
  server.pass(-HOUR);
  await deliverAfter();
  await api.ask("run", { title: "After" });
  await deliverAfter(MINUTE);
  expect(sent()).toEqual([["Approval: Before"], ["Approval: Queued"], ["Approval: After"]]);
});

test("work that is ready for review is announced once, however its run then ends", async () => {
  const { api, sent } = await watched();
  const snapshot = { type: "snapshot", tree: "t1", files: [{ path: "a.ts", added: 1 }] };
  await api.send("night", { type: "run.started", title: "Coupons", unattended: true }, snapshot);
  await api.send("night", { type: "run.idle", reason: "unexplained" });
  await deliverAfter(MINUTE);
  await api.send("night", { type: "run.finished", outcome: "unknown" });
  await deliverAfter(HOUR);
  expect(sent()).toEqual([["Ready for review: Coupons"]]);
});
