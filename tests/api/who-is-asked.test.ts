// Approvers, escalation, and whose devices and which channels hear of what.
import { isNotNull } from "drizzle-orm";
import { afterAll, afterEach, describe, expect, test } from "vitest";
import { destinations } from "@/db/schema/notify";
import { personByCookie } from "@/lib/server/access/sessions";
import type { Person } from "@/lib/server/context/caller";
import { sweepEscalations } from "@/lib/server/requests/escalate";
import { readNow } from "@/lib/server/screens/now";
import { readRequestScreen } from "@/lib/server/screens/request";
import { apiOf, callerFor, uniqueKey } from "../support/api";
import { serverForFile } from "../support/in-process/server";
import { addPerson, addProject } from "../support/people";
import { until } from "../support/process";
import { addDestination, startReceiver } from "../support/receiver";

const receiver = await startReceiver();
const server = await serverForFile({ env: receiver.env });
const { url } = server;
const { owner } = server.api;
afterAll(receiver.close);

const MINUTE = 60_000;
const APPROVE = { outcome: "approved" };
const DEPLOY = { action: { tool: "Bash", input: { command: "make deploy" } } };
const failing = { type: "tool.finished", tool: "Bash", input: { command: "make" }, output: "Error: no", ok: false };

/** Someone with a device. `heard` gives the titles that it got since the last call. */
async function colleague(name: string, role: string) {
  const [person, device] = [await addPerson(url, role), receiver.device()];
  await person.caller.call("PATCH", "me", { name });
  await person.browser.call("PUT", "me/push", device.subscription);
  let read = 0;
  async function pushes() {
    const fresh = await Promise.all(device.got.slice(read).map((_message, at) => device.json(read + at)));
    read = device.got.length;
    return fresh.map(({ notification }) => notification);
  }
  async function context() {
    const caller = (await personByCookie(server.ctx, new Headers({ cookie: person.cookie }))) as Person;
    return { ...server.ctx, caller };
  }
  return { ...person, name, pushes, context, heard: async () => (await pushes()).map(({ title }) => title) };
}
type Colleague = Awaited<ReturnType<typeof colleague>>;

const ann = await colleague("Ann", "reviewer");
const bob = await colleague("Bob", "reviewer");
const vic = await colleague("Vic", "viewer");
const olga = await colleague("Olga", "owner");
const everyone = [ann, bob, vic, olga];

/** What each has heard, leaving out those who heard nothing. */
async function heard() {
  const all = await Promise.all(everyone.map(async (one) => [one.name, await one.heard()] as const));
  return Object.fromEntries(all.filter(([, titles]) => titles.length > 0));
}

/** Lets this much time pass, and what is then due go out. */
async function after(ms = 0) {
  for (const step of [0, ms, 2500, 2500]) {
    server.pass(step);
    await server.sweep();
    // A send that the clock overtook would lose its lease, and be sent again.
    await until(async () => (await server.ctx.db.$count(destinations, isNotNull(destinations.leaseId))) === 0);
  }
}

const made: string[] = [];
afterEach(async () => {
  for (const path of made.splice(0)) await owner.call("DELETE", path);
  server.pass(MINUTE);
  await heard();
});

/** A project whose runs belong to `runsOf`, with a Slack channel that hears of every project. */
async function project(runsOf?: Colleague, settings: object = {}) {
  const { project: name } = await addProject(url);
  const { token, id } = (await owner.post(`projects/${name}/tokens`, { name: "own", ownerId: runsOf?.id })).body;
  const channel = receiver.inbox();
  const slack = await addDestination(url, channel.url, {}, { channel: "slack" });
  made.push(`projects/${name}`, `destinations/${slack.id}`);
  const set = (change: object) => owner.call("PATCH", `projects/${name}/settings`, change);
  await set(settings);
  const giveRole = (person: Colleague, role: string | null) =>
    owner.call(role ? "PUT" : "DELETE", `projects/${name}/members/${person.id}`, role ? { role } : undefined);
  const posts = () => channel.got.map(({ body }) => JSON.parse(body.toString()));
  const cardsOf = async (person: Colleague) =>
    (await readNow(await person.context(), { project: name })).cards.map((card) => card.map(({ request }) => request));
  return {
    ...apiOf(url, token),
    agent: callerFor(url, token),
    name,
    tokenId: id,
    slack,
    posts,
    set,
    giveRole,
    cardsOf,
  };
}

const decide = (person: Colleague, id: string, body: object = APPROVE) =>
  person.caller.post(`requests/${id}/decision`, body);
const shownTo = async (person: Colleague, id: string) => (await readRequestScreen(await person.context(), id))?.request;

describe("approvers", () => {
  test("hear of a request although somebody else has muted its run", async () => {
    const api = await project();
    const key = uniqueKey();
    await api.send(key, { type: "run.started" });
    expect((await bob.caller.call("PUT", `runs/${(await api.run(key)).id}/mute`)).status).toBeLessThan(300);
    await api.ask(key, { title: "For anyone" });
    await api.ask(key, { title: "For Ann", approvers: [ann.email] });
    await after();
    expect(await heard()).toEqual({ Ann: [expect.stringContaining("For Ann")] });
  });

  test("narrow who may decide, in any case, and give nobody a right", async () => {
    const api = await project();
    const { id, ...asked } = await api.ask("run", { approvers: [ann.email.toUpperCase(), vic.email] });
    expect(asked.askedOf).toMatchObject({ to: "approvers", people: [{ name: "Ann" }], problem: null });
    const told = everyone.map(async ({ caller }) => (await caller.get(`requests/${id}`)).body.mayDecide);
    expect(await Promise.all(told)).toEqual([true, false, false, false]);
    expect(await shownTo(bob, id)).toMatchObject({
      canDecide: false,
      askedLine: "Asked Ann. Nobody else may decide. 1 of the 2 approvers named may not decide here.",
    });
    for (const other of [bob, vic, olga])
      for (const outcome of ["approved", "rejected"]) expect((await decide(other, id, { outcome })).status).toBe(403);
    expect((await decide(bob, id)).body).toMatchObject({ detail: expect.stringContaining(ann.email) });
    expect((await decide(ann, id)).body.decision).toMatchObject({ outcome: "approved", by: { name: "Ann" } });
  });

  test("are part of what was asked, whatever their order and case", async () => {
    const { agent } = await project();
    const statuses = [];
    for (const approvers of [[ann.email, bob.email], [bob.email, ann.email.toUpperCase()], [bob.email], undefined])
      statuses.push(
        (await agent.post("requests", { run: "r", key: "k", kind: "approval", title: "Go?", approvers })).status,
      );
    expect(statuses).toEqual([201, 200, 409, 409]);
  });

  test.each([[[]], [["ann"]], ["ann@example.com"]])("%j is refused, and not taken for anybody", async (approvers) => {
    const reply = await server.api.agent.post("requests", {
      run: uniqueKey(),
      kind: "approval",
      title: "Go?",
      approvers,
    });
    expect([reply.status, reply.body.detail]).toEqual([422, expect.stringContaining("approvers")]);
  });

  test("no rule answers, whether it was there before or is saved later", async () => {
    const api = await project();
    const rule = { project: api.name, outcome: "approved", match: { kind: "command", command: "make deploy" } };
    const early = await api.ask("run", { ...DEPLOY, approvers: [ann.email] });
    const saved = await ann.caller.post("rules", { ...rule, request: early.id, requests: [early.id] });
    expect(saved.body.answeredRequests).toEqual([]);
    const late = await api.ask("later", { ...DEPLOY, approvers: [ann.email] });
    const plain = await api.ask("plain", DEPLOY);
    expect([(await api.request(early.id)).status, late.status, plain.status]).toEqual([
      "pending",
      "pending",
      "decided",
    ]);
    expect((await readRequestScreen(await ann.context(), late.id))?.fitsRule).toBe(false);
  });

  test("keep a request off the card that approves its likes together", async () => {
    const api = await project();
    for (const run of ["one", "two"]) await api.ask(run, DEPLOY);
    await api.ask("three", { ...DEPLOY, approvers: [ann.email] });
    const sizes = async (person: Colleague) => (await api.cardsOf(person)).map(({ length }) => length).sort();
    expect([await sizes(ann), await sizes(bob)]).toEqual([[1, 2], [2]]);
  });

  test("alone are told, at first and when it has waited, and waiting widens nothing", async () => {
    const api = await project(bob);
    const { id } = await api.ask("run", { approvers: [ann.email] });
    await after();
    expect(await heard()).toEqual({ Ann: ["Approval: Push?"] });
    await after(15 * MINUTE);
    expect(await heard()).toEqual({ Ann: ["Still unanswered: Push?"] });
    expect([(await decide(bob, id)).status, await api.cardsOf(bob)]).toEqual([403, []]);
  });

  test("of whom none may decide are reported to the agent and the owners, until one can", async () => {
    const api = await project(bob);
    const { id, askedOf } = await api.ask("run", { approvers: [vic.email, "gone@example.com"] });
    expect(askedOf.problem).toMatch(/^Nobody can decide this request.*gone@example.com/);
    await after();
    expect(await heard()).toEqual({ Bob: ["Nobody can decide: Push?"], Olga: ["Nobody can decide: Push?"] });
    expect(await api.cardsOf(olga)).toMatchObject([[{ id, canDecide: false, askedOf }]]);

    await api.giveRole(vic, "reviewer");
    await after(MINUTE);
    expect([await heard(), (await api.request(id)).askedOf.problem]).toEqual([{ Vic: ["Approval: Push?"] }, null]);
    await api.giveRole(vic, null);
    await after(MINUTE);
    expect(Object.keys(await heard())).toEqual(["Bob", "Olga"]);
    expect((await api.agent.get(`requests/${id}`)).body.askedOf.problem).toBe(askedOf.problem);
  });
});

describe("a request of an owned run", () => {
  test("goes to its owner, then once to the rest who may decide, and is never approved by waiting", async () => {
    const api = await project(ann);
    const { id } = await api.ask("run");
    expect((await shownTo(bob, id))?.askedLine).toBe("Asked Ann. Goes to the others in 15 min.");
    await after(14 * MINUTE);
    expect([await heard(), await api.cardsOf(bob)]).toEqual([{ Ann: ["Approval: Push?"] }, []]);
    server.pass(MINUTE);
    await Promise.all([sweepEscalations(server.ctx), sweepEscalations(server.ctx)]);
    await after();
    await after(24 * 60 * MINUTE);
    expect(await heard()).toEqual({ Bob: ["Still unanswered: Push?"], Olga: ["Still unanswered: Push?"] });
    expect(await api.slack.log()).toHaveLength(2);
    expect(await api.cardsOf(bob)).toMatchObject([
      [{ status: "pending", askedLine: "Asked Ann, and then everyone who may decide." }],
    ]);
    expect(await api.cardsOf(vic)).toEqual([]);
  });

  test("may be decided by another reviewer at once, and then does not escalate", async () => {
    const api = await project(ann);
    const { id } = await api.ask("run");
    await after();
    expect((await decide(bob, id)).status).toBe(200);
    await after(20 * MINUTE);
    expect([await heard(), api.posts().length]).toEqual([{ Ann: ["Approval: Push?"] }, 1]);
  });

  test.each([
    ["nobody", undefined],
    ["someone who may not decide", vic],
  ])("goes to everybody at once, and only once, if it belongs to %s", async (_name, runsOf) => {
    const api = await project(runsOf);
    expect((await api.ask("run")).askedOf).toMatchObject({ to: "everyone", escalatesAt: null });
    await after();
    await after(60 * MINUTE);
    expect(Object.values(await heard())).toEqual(Array(4).fill(["Approval: Push?"]));
    expect(api.posts().map(({ text }) => text)).toEqual(["Approval: Push?"]);
  });

  test("keeps the time that its project sets, also when that changes while it waits", async () => {
    const api = await project(ann, { escalateAfterMinutes: null });
    const { id } = await api.ask("run");
    await after(60 * MINUTE);
    expect(Object.keys(await heard())).toEqual(["Ann"]);
    await api.set({ escalateAfterMinutes: 90 });
    const { askedOf, createdAt } = await api.request(id);
    expect(Date.parse(askedOf.escalatesAt) - Date.parse(createdAt)).toBe(90 * MINUTE);
    await after(30 * MINUTE);
    expect(Object.keys(await heard())).toEqual(["Bob", "Olga"]);
  });

  test("follows its run to a new owner, and goes to everybody at once when that one may no longer decide", async () => {
    const api = await project(ann, { escalateAfterMinutes: null });
    await api.send("run", { type: "run.started", quietSeconds: 86_400 });
    await api.ask("run");
    await after();
    await owner.call("PATCH", `tokens/${api.tokenId}`, { ownerId: bob.id });
    await after(MINUTE);
    expect(await heard()).toEqual({ Ann: ["Approval: Push?"], Bob: ["Approval: Push?"] });
    await api.giveRole(bob, "viewer");
    await after(MINUTE);
    expect(await heard()).toMatchObject({ Ann: ["Approval: Push?"], Olga: ["Approval: Push?"] });
  });

  test("reminds only those who have been asked", async () => {
    const api = await project(ann);
    const { askedOf } = await api.ask("run", { expiresInSeconds: 600 });
    await after();
    await after(8 * MINUTE);
    expect([askedOf.escalatesAt, await heard()]).toEqual([
      null,
      { Ann: ["Approval: Push?", expect.stringMatching(/^Expires in/)] },
    ]);
  });

  test("with nobody else to ask says nothing of asking, and is sent once", async () => {
    const api = await project(olga, { restricted: true });
    const { id: first } = (await owner.get("me")).body;
    await olga.caller.call("PATCH", `people/${first}`, { role: "viewer" });
    try {
      const { id } = await api.ask("run");
      expect((await shownTo(olga, id))?.askedLine).toBeNull();
      await after();
      await after(60 * MINUTE);
      expect([await heard(), (await shownTo(olga, id))?.askedLine]).toEqual([{ Olga: ["Approval: Push?"] }, null]);
    } finally {
      await olga.caller.call("PATCH", `people/${first}`, { role: "owner" });
    }
  });
});

test("a spent budget, which pauses everybody's runs, is put to everybody", async () => {
  const api = await project(ann, { budgetUsdPerDay: 1 });
  await api.send("dear", { type: "run.started" }, { type: "usage", costUsd: 2 });
  await after();
  await after();
  expect(Object.keys(await heard())).toEqual(["Ann", "Bob", "Vic", "Olga"]);
  expect(await api.cardsOf(bob)).toMatchObject([[{ hold: "budget", askedOf: { to: "everyone" } }]]);
});

test("an owned run that is stuck or ready for review tells its owner's devices, and the shared channels", async () => {
  const api = await project(ann);
  await api.send("circles", ...Array(7).fill(failing));
  await after();
  const snapshot = { type: "snapshot", tree: "t1", files: [{ path: "a.ts", added: 1 }] };
  await api.send("night", { type: "run.started", unattended: true }, snapshot, {
    type: "run.idle",
    reason: "unexplained",
  });
  await after(MINUTE);
  const titles = ["Stuck: circles", "Ready for review: night"];
  expect([await heard(), api.posts().map(({ text }) => text)]).toEqual([{ Ann: titles }, titles]);
});

describe("in Slack", () => {
  const markupOf = ({ text, blocks }) =>
    [text, ...blocks.map((block) => block.text.text)].join(" ").match(/<[@!].*?>/g);

  test("an escalation calls those who are there, when nobody has given a member id", async () => {
    const api = await project(ann, { escalateAfterMinutes: 0 });
    await api.ask("run");
    await after();
    await after(MINUTE);
    expect(api.posts().map(({ text }) => text)).toEqual(["<!here> Still unanswered: Push?"]);
  });

  test("it mentions people by their member id and names the others, and an agent's words ping nobody", async () => {
    expect((await bob.caller.call("PUT", "me/slack", { memberId: "@bob" })).status).toBe(422);
    await bob.caller.call("PUT", "me/slack", { memberId: " u0bob12345 " });
    await vic.caller.call("PUT", "me/slack", { memberId: "U0VIC12345" });
    expect((await bob.caller.get("me/slack")).body).toEqual({ memberId: "U0BOB12345" });
    const api = await project(ann);
    await api.ask("run", { title: "<!channel> <@U0VIC12345> go?", context: "<!everyone>" });
    await after();
    await after(15 * MINUTE);
    const [opened, escalated] = api.posts();
    expect([markupOf(opened), markupOf(escalated)]).toEqual([null, ["<@U0BOB12345>", "<@U0BOB12345>"]]);
    expect(escalated.blocks.slice(2, 4).map(({ text }) => text)).toMatchObject([
      { type: "mrkdwn", text: "<@U0BOB12345>" },
      { type: "plain_text", text: expect.stringMatching(/^Asked: .*Olga$/) },
    ]);
  });
});

describe("a restricted project", () => {
  const logOf = async ({ browser }: Colleague) => (await browser.get("deliveries?limit=1000")).text;

  test("is in no message, badge or log line of an outsider", async () => {
    const [secret, open] = [await project(undefined, { restricted: true }), await project()];
    await secret.giveRole(ann, "reviewer");
    await secret.ask("run", { title: "Merger?", expiresInSeconds: 600 });
    await secret.send("merger-stuck", ...Array(7).fill(failing));
    await open.ask("run", { title: "Typo?" });
    await after();
    await after(8 * MINUTE);
    await bob.browser.post("me/push/test");
    expect(await bob.pushes()).toMatchObject([
      { title: "Approval: Typo?", app_badge: 1 },
      { title: "Test from Loopwatch", app_badge: 1 },
    ]);
    expect((await ann.pushes())[0]).toMatchObject({ body: expect.stringContaining("Merger?"), app_badge: 2 });
    expect(await logOf(bob)).not.toMatch(/merger/i);
    expect(JSON.stringify(open.posts())).not.toMatch(/merger/i);
  });

  test("is not sent to someone who lost access while it was queued", async () => {
    const api = await project();
    await api.ask("run", { title: "Merger?" });
    await server.sweep();
    expect(await logOf(bob)).toContain("Merger?");
    await api.set({ restricted: true });
    await after();
    expect([await heard(), api.posts()]).toEqual([{ Olga: ["Approval: Merger?"] }, []]);
    expect(await logOf(bob)).not.toContain("Merger?");
  });

  test("reaches a shared destination only once an owner allows it, and then with what still waits", async () => {
    const api = await project(undefined, { restricted: true });
    const inbox = receiver.inbox();
    const hook = await addDestination(url, inbox.url, { project: api.name });
    made.push(`destinations/${hook.id}`);
    await api.ask("run");
    await after();
    await owner.post(`destinations/${hook.id}/test`);
    expect((await inbox.json()).data).toMatchObject({ title: "Test from Loopwatch", waiting: 0 });
    await hook.logged("skipped", "Its project is restricted");

    expect((await api.set({ sharedDestinations: [ann.id] })).body.code).toBe("unknown_destination");
    await api.set({ sharedDestinations: [hook.id] });
    await after(MINUTE);
    expect((await inbox.json(1)).data).toMatchObject({ title: "Approval: Push?", waiting: 1 });
    expect(api.posts()).toEqual([]);
  });
});
