import { randomUUID } from "node:crypto";
import { sql } from "drizzle-orm";
import { describe, expect, test } from "vitest";
import { callerWith, uniqueKey } from "../support/api";
import { serverForFile } from "../support/in-process/server";
import { addPerson, linkOf } from "../support/people";

const server = await serverForFile();
const { api, url } = server;
const { owner } = api;

const keyed = () => ({ "idempotency-key": randomUUID() });
const auditLength = async () => (await owner.get("audit?limit=1000")).body.items.length;

async function liveRun() {
  const key = uniqueKey();
  await api.send(key, { type: "run.started" });
  const queued = async () => (await owner.get(`directives?run=${key}`)).body.items;
  return { key, path: `runs/${(await api.run(key)).id}/directives`, queued };
}

describe("a directive's key", () => {
  const steer = { kind: "steer", text: "Use staging", key: "k" };

  test("names one directive, for many at once and after the run has finished", async () => {
    const { key, path, queued } = await liveRun();
    const replies = await Promise.all([1, 2, 3, 4].map(() => owner.post(path, steer)));
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 200, 200, 201]);
    const [{ id }, ...twins] = await queued();
    expect([twins, replies.map(({ body }) => body.id)]).toEqual([[], [id, id, id, id]]);
    await api.send(key, { type: "run.finished", outcome: "succeeded" });
    expect(await owner.post(path, steer)).toMatchObject({ status: 200, body: { id } });
    expect((await owner.post(path, { ...steer, key: "new" })).body.code).toBe("run_finished");
  });

  test("is refused for another text, and is free in another run", async () => {
    const [one, other] = [await liveRun(), await liveRun()];
    await owner.post(one.path, steer);
    expect(await owner.post(one.path, { ...steer, text: "Use prod" })).toMatchObject({
      status: 409,
      body: { code: "key_reused" },
    });
    expect((await owner.post(other.path, steer)).status).toBe(201);
  });
});

describe("an Idempotency-Key", () => {
  const making = (path, body) => async () => [owner, "POST", path, body];

  test.each(
    Object.entries({
      "an agent token": making("projects/default/tokens", { name: "laptop" }),
      "a personal token": making("tokens", { name: "script" }),
      "an invitation": making("invitations", { email: "twice@example.com", role: "viewer" }),
      "a project": making("projects", { name: "twice" }),
      "a schedule": making("schedules", { project: "default", task: "twice", cron: "0 3 * * *" }),
      "a destination": making("destinations", {
        channel: "slack",
        url: `${url}/none`,
        preferences: { requests: false },
      }),
      "a pairing": async () => [(await addPerson(url, "viewer")).browser, "POST", "devices/pairings"],
      "a steer": async () => [owner, "POST", (await liveRun()).path, { kind: "steer", text: "Go" }],
      "a decision": async () => [
        owner,
        "POST",
        `requests/${(await api.ask(uniqueKey())).id}/decision`,
        { outcome: "approved" },
      ],
      "a deletion": async () => [owner, "DELETE", `people/${(await addPerson(url, "viewer")).id}`],
      "a new password": async () => {
        const { browser, password } = await addPerson(url, "viewer");
        return [browser, "POST", "me/password", { current: password, password: "another long one" }];
      },
      joining: async () => {
        const { body } = await owner.post("invitations", { email: "joins@example.com", role: "viewer" });
        return [
          callerWith(url, {}),
          "POST",
          "invitations/accept",
          { link: linkOf(body.url), name: "Jo", password: "long enough" },
        ];
      },
    }),
  )("makes %s happen once, with one reply for every try", async (_what, prepare) => {
    const [caller, method, path, body] = await prepare();
    const [headers, before] = [keyed(), await auditLength()];
    const send = () => caller.call(method, path, body, headers);
    const replies = [...(await Promise.all([send(), send()])), await send()].map(({ status, text }) => ({
      status,
      text,
    }));
    expect(replies[0].status).toBeLessThan(300);
    expect(replies).toEqual([replies[0], replies[0], replies[0]]);
    expect(await auditLength()).toBeLessThanOrEqual(before + 1);
  });

  test("does not join different texts, or different people", async () => {
    const [{ path, queued }, { caller }, headers] = [await liveRun(), await addPerson(url, "reviewer"), keyed()];
    await owner.post(path, { kind: "steer", text: "One" }, headers);
    await owner.post(path, { kind: "steer", text: "Two" }, headers);
    await caller.post(path, { kind: "steer", text: "Two" }, headers);
    expect((await queued()).map(({ text }) => text)).toEqual(["One", "Two", "Two"]);
  });

  test("does not keep a refusal", async () => {
    const [name, headers] = [uniqueKey(), keyed()];
    const make = () => owner.post(`projects/${name}/tokens`, { name }, headers);
    expect((await make()).status).toBe(404);
    await owner.post("projects", { name });
    expect((await make()).status).toBe(201);
  });

  test("gives one steer even if the server died before it kept the reply", async () => {
    const [{ path, queued }, headers] = [await liveRun(), keyed()];
    await owner.post(path, { kind: "steer", text: "Go" }, headers);
    await server.query(sql`update loopwatch.keyed_writes set reply = null`);
    server.pass(16_000);
    expect((await owner.post(path, { kind: "steer", text: "Go" }, headers)).status).toBe(200);
    expect(await queued()).toHaveLength(1);
  });

  test("stores neither itself nor a readable token, and is forgotten after a day", async () => {
    const headers = keyed();
    const { token } = (await owner.post("tokens", { name: "secret" }, headers)).body;
    const stored = () => server.query(sql`select * from loopwatch.keyed_writes`);
    expect(JSON.stringify(await stored())).not.toMatch(new RegExp(`${token}|${headers["idempotency-key"]}`));
    server.pass(25 * 3_600_000);
    await server.sweep();
    expect(await stored()).toEqual([]);
  });

  test("is ignored if it is short enough to guess", async () => {
    const make = () => owner.post("tokens", { name: "x" }, { "idempotency-key": "1" });
    const [first, second] = [await make(), await make()];
    expect([first.status, second.status]).toEqual([201, 201]);
    expect(second.body.token).not.toBe(first.body.token);
  });
});
