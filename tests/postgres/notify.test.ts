import { afterAll, describe, expect, test } from "vitest";
import { apiOf } from "../support/api";
import { addPerson, addProject } from "../support/people";
import { withSql } from "../support/postgres";
import { until } from "../support/process";
import { addDestination, startReceiver } from "../support/receiver";
import { startServer } from "../support/server";
import { startOwnServer } from "../support/shared";

const receiver = await startReceiver();
const server = await startOwnServer({ env: receiver.env });
const { url, databaseUrl } = server;
const { owner } = apiOf(url);
afterAll(async () => {
  await server.dispose();
  receiver.close();
});

const run = (statement: string) => withSql(databaseUrl ?? "", (sql) => sql.unsafe(statement));
/** Ends the pause after a message, or the lease of a process that died. */
const free = (id: string) => run(`update loopwatch.destinations set busy_until = now() where id = '${id}'`);

test("a message that a crash cut off goes again under its id, and the push key is kept", async () => {
  const [api, inbox] = [await addProject(url), receiver.inbox(null)];
  const hook = await addDestination(url, inbox.url, { project: api.project });
  const { publicKey } = (await owner.get("me/push")).body;
  await api.ask("before");
  await inbox.message();
  await api.ask("just before", { title: "Last?" });
  await server.restart();
  await free(hook.id);
  expect((await inbox.message(1)).headers["webhook-id"]).toBe((await inbox.message()).headers["webhook-id"]);
  await hook.logged("sent");
  await free(hook.id);
  expect((await inbox.json(2)).data.title).toBe("Approval: Last?");
  expect((await owner.get("me/push")).body.publicKey).toBe(publicKey);
});

describe.concurrent("as time passes", () => {
  test("with two servers, every destination hears of each request once", async ({ onTestFinished }) => {
    const second = await startServer({ databaseUrl, env: receiver.env });
    onTestFinished(second.dispose);
    const api = await addProject(url);
    const inboxes = Array.from({ length: 24 }, () => receiver.inbox());
    const hooks = await Promise.all(inboxes.map((inbox) => addDestination(url, inbox.url, { project: api.project })));
    const agents = [api, apiOf(second.url, api.token)];
    const asked = await Promise.all(agents.flatMap((one, n) => [1, 2, 3].map((m) => one.ask(`run-${n}-${m}`))));
    for (const hook of hooks) {
      await until(async () => (await hook.log()).filter(({ status }) => status === "sent").length === asked.length);
    }
    for (const { got } of inboxes) {
      const heard = got.flatMap(({ body }) => JSON.parse(`${body}`).data.items.map(({ requestId }) => requestId));
      expect(heard.sort()).toEqual(asked.map(({ id }) => id).sort());
    }
  });

  test("one reminder comes before expiry", async () => {
    const [api, inbox] = [await addProject(url), receiver.inbox()];
    const hook = await addDestination(url, inbox.url, { project: api.project });
    const { id } = await api.ask("run", { expiresInSeconds: 3600 });
    await hook.logged("sent");
    const planned = `kind = 'reminder' and subject = '${id}'`;
    expect(await run(`update loopwatch.outbox set created_at = now() where ${planned} returning id`)).toHaveLength(1);
    await free(hook.id);
    expect(await inbox.json(1)).toMatchObject({ type: "request.expiring", data: { url: `${url}/requests/${id}` } });
    expect(await run(`select id from loopwatch.outbox where ${planned}`)).toHaveLength(1);
  });

  test("a sign-in that has lapsed gets no push", async () => {
    const [person, device] = [await addPerson(url, "viewer"), receiver.device()];
    const api = await addProject(url);
    const { id } = (await person.browser.call("PUT", "me/push", device.subscription)).body;
    await person.browser.call("PATCH", "me/push", { preferences: { project: api.project } });
    await run(
      `update loopwatch.sessions set last_seen_at = now() - interval '31 days' where person_id = '${person.id}'`,
    );
    const { title } = await api.ask("run", { title: "Still there?" });
    const log = async () => (await owner.get(`deliveries?destination=${id}`)).body.items;
    const line = await until(async () => (await log()).find((one) => one.title.endsWith(title) && one.closedAt));
    expect([line.status, line.detail, device.got]).toEqual(["failed", "The device is no longer signed in.", []]);
  });

  test("a missed and a doubled scheduled start are sent, and leave the log with their project", async () => {
    const [api, inbox] = [await addProject(url), receiver.inbox()];
    const hook = await addDestination(url, inbox.url, { project: api.project });
    const due = new Date(new Date().setSeconds(0, 0));
    const cron = `${due.getUTCMinutes()} ${due.getUTCHours()} * * *`;
    for (const task of ["absent", "twice"]) {
      await owner.post("schedules", { project: api.project, task, cron, timeZone: "UTC", graceSeconds: 600 });
    }
    for (const key of ["a", "b"]) await api.send(key, { type: "run.started", task: "twice" });
    await run(`update loopwatch.schedules
      set due_at = '${due.toISOString()}', judge_at = now(), swept_at = now(), awake_since = now() - interval '1 hour'`);
    await until(async () => (await hook.log()).filter(({ status }) => status === "sent").length === 2);
    const heard = inbox.got.flatMap(({ body }) => JSON.parse(`${body}`).data.items.map(({ title }) => title));
    expect(heard.sort()).toEqual(["Did not start: absent", "Started more than once: twice"]);
    await owner.delete(`projects/${api.project}`);
    await until(async () => (await hook.log()).length === 0, "the log to empty");
  });
});
