import { Webhook } from "standardwebhooks";
import { afterAll, describe, expect, test } from "vitest";
import { projectChoices } from "@/lib/server/projects/list";
import { uniqueKey } from "../support/api";
import { serverForFile } from "../support/in-process/server";
import { addProject } from "../support/people";
import { addDestination, startReceiver } from "../support/receiver";
import { OWNER } from "../support/server";

const receiver = await startReceiver();
const server = await serverForFile();
const { url } = server;
const { owner } = server.api;
afterAll(receiver.close);

const patch = (path, body) => owner.call("PATCH", path, body);
const listed = async (id) => (await owner.get("destinations?limit=1000")).body.items.find((one) => one.id === id);
const SCHEDULE = { project: "default", task: "nightly", cron: "0 3 * * *" };

test.each([
  ["schedules", { ...SCHEDULE, task: "" }, 422, "task", "Enter a task."],
  ["schedules", { ...SCHEDULE, cron: "daily" }, 422, "cron", "Give five cron fields"],
  ["schedules", { ...SCHEDULE, timeZone: "Paris" }, 422, "timeZone", "is not a time zone"],
  ["projects", { name: "default" }, 409, "name", "Choose another name."],
  ["projects", { name: "a b" }, 422, "name", "The name must start with a letter or digit"],
  ["tokens", { name: "  " }, 422, "name", "Enter a name."],
  ["invitations", { email: "jo", role: "viewer" }, 422, "email", "Enter an email address."],
  ["invitations", { email: OWNER.email, role: "viewer" }, 409, "email", "has an account already"],
  ["me/password", { current: "wrong", password: "long enough" }, 422, "current", "not your current password"],
  ["destinations", { channel: "slack", url: "x" }, 422, "url", "Enter an http or https address."],
  [
    "rules",
    { project: "default", outcome: "approved", match: { kind: "command", command: "a | b" } },
    422,
    "match",
    ".",
  ],
])("a refusal names its field, with a sentence for a person: %s %#", async (path, body, status, field, words) => {
  const reply = await owner.post(path, body);
  expect(reply).toMatchObject({ status, body: { errors: [{ field, message: expect.stringContaining(words) }] } });
  expect(reply.body.errors[0].message).not.toContain("`");
  expect(reply.body.detail).not.toMatch(/Too small|Invalid|expected/);
});

describe("a change leaves alone what it does not name", () => {
  test("among a project's limits, which `limits` still replaces whole", async () => {
    const path = `projects/${(await addProject(url)).project}/settings`;
    await patch(path, { limits: { tokens: 9, minutes: 5 } });
    const changes = [{ keepGoing: true }, { limitChanges: { costUsd: 2 } }, { limitChanges: { minutes: null } }];
    await Promise.all(changes.map((change) => patch(path, change)));
    const { body } = await owner.get(path);
    expect([body.keepGoing, body.limits]).toEqual([true, { tokens: 9, costUsd: 2 }]);
    expect((await patch(path, { limits: { iterations: 3 } })).body.limits).toEqual({ iterations: 3 });
  });

  test("inside quiet hours, which must still be whole", async () => {
    const { id } = await addDestination(url, receiver.inbox().url, { requests: false });
    const change = (quietHours) => patch(`destinations/${id}`, { preferences: { quietHours } });
    expect((await change({ to: "08:00" })).status).toBe(422);
    await change({ from: "22:00", to: "07:00", timeZone: "UTC" });
    await Promise.all([change({ from: "23:00" }), change({ to: "08:00" })]);
    expect((await listed(id)).preferences.quietHours).toEqual({ from: "23:00", to: "08:00", timeZone: "UTC" });
    expect((await change({ to: "23:00" })).body.errors).toMatchObject([{ field: "preferences.quietHours.to" }]);
  });
});

describe("a destination's address", () => {
  const SECRET = `whsec_${Buffer.alloc(32, 7).toString("base64")}`;

  async function refusedBy(status) {
    const [api, inbox] = [await addProject(url), receiver.inbox([status, { "retry-after": "3600" }])];
    const { id } = await addDestination(url, inbox.url, { project: api.project });
    await api.ask(uniqueKey());
    await server.sweepFor(5000);
    await expect.poll(async () => (await listed(id)).problem).toContain(`${status}`);
    return { id, inbox };
  }

  test("after a 401, a new secret signs what waits, at once, and is shown nowhere", async () => {
    const { id, inbox } = await refusedBy(401);
    expect((await patch(`destinations/${id}`, { secret: SECRET })).body).toMatchObject({
      status: "untried",
      problem: null,
    });
    await server.sweepFor(10_000);
    const { body, headers } = await inbox.message(1);
    expect(new Webhook(SECRET).verify(body, headers)).toMatchObject({ type: "request.opened" });
    for (const path of ["destinations", "audit/export"]) expect((await owner.get(path)).text).not.toContain("whsec_");
  });

  test("a dead one that is given a new address gets what still waits", async () => {
    const [{ id }, moved] = [await refusedBy(410), receiver.inbox()];
    await patch(`destinations/${id}`, { url: moved.url });
    await server.sweepFor(10_000);
    expect(await moved.json()).toMatchObject({ type: "request.opened" });
  });

  test("a token is replaced or removed, and does not follow its topic to another server", async () => {
    const [inbox, other] = [receiver.inbox(), await startReceiver()];
    const moved = other.inbox();
    const { id } = await addDestination(
      url,
      `${inbox.url}/topic`,
      { requests: false },
      { channel: "ntfy", token: "old" },
    );
    const changes = [
      { token: "new" },
      { url: `${inbox.url}/other` },
      { token: null },
      { token: "last" },
      { url: `${moved.url}/topic` },
    ];
    for (const change of changes) {
      await patch(`destinations/${id}`, change);
      await owner.post(`destinations/${id}/test`);
    }
    other.close();
    const sent = [...inbox.got, ...moved.got].map(({ headers }) => headers.authorization);
    expect(sent).toEqual(["Bearer new", "Bearer new", undefined, "Bearer last", undefined]);
    expect((await patch(`destinations/${id}`, { secret: SECRET })).body.errors).toMatchObject([{ field: "secret" }]);
    expect((await patch(`destinations/${id}`, { url: `${inbox.url}/a.b` })).body.errors).toMatchObject([
      { field: "url" },
    ]);
  });
});

test("deleting a project says what went with it, and its destination says that it is gone", async () => {
  const { project, agent, send } = await addProject(url);
  await send(uniqueKey(), { type: "run.started" });
  await agent.post("host", { name: "laptop" });
  await owner.post("schedules", { ...SCHEDULE, project });
  await owner.post("rules", { project, outcome: "approved", match: { kind: "command", command: "make" } });
  const { id } = await addDestination(url, receiver.inbox().url, { project }, { name: "Ops" });
  await owner.post(`destinations/${id}/test`);
  expect(await listed(id)).toMatchObject({ status: "working", projectGone: false });

  const { body } = await owner.delete(`projects/${project}`);
  expect(body).toEqual({ deletedRuns: 1, rules: 1, schedules: 1, tokens: 1, hosts: 1, destinations: ["Ops"] });
  expect(await listed(id)).toMatchObject({
    status: "failing",
    projectGone: true,
    problem: expect.stringContaining("was deleted"),
  });
  expect((await patch(`destinations/${id}`, { preferences: { project: "default" } })).body.status).toBe("working");
});

test("a machine that is removed leaves the list, and holds its agent no longer", async () => {
  const { agent } = await addProject(url);
  const { id } = (await agent.post("host", { name: "old", away: true })).body;
  const held = agent.get("host?name=old&wait=55");
  expect((await owner.delete(`hosts/${id}`)).status).toBe(200);
  expect((await held).body).toMatchObject({ away: false, host: null });
  expect((await owner.get("hosts")).text).not.toContain(id);
  expect((await owner.delete(`hosts/${id}`)).status).toBe(404);
});

test("forms preselect the oldest project, whatever the names", async () => {
  await owner.post("projects", { name: "aardvark" });
  const choices = await projectChoices(server.ctx);
  expect([choices[0], choices.at(-1)]).toEqual(["default", "aardvark"]);
});
