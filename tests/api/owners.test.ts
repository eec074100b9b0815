import { describe, expect, test } from "vitest";
import { agent, newTraceId, tracesOf } from "@/lib/otlp/examples";
import { auditSentence } from "@/lib/present/audit-sentence";
import { statusOf } from "@/lib/present/run";
import { callerByToken } from "@/lib/server/access/token-callers";
import { nowChoice, possibleOwners, runOwners } from "@/lib/server/owners/choices";
import { requestsShownTo } from "@/lib/server/owners/mine";
import { countPending } from "@/lib/server/requests/read";
import { valuesOf } from "@/lib/server/runs/list";
import { readNow } from "@/lib/server/screens/now";
import { readRequestScreen } from "@/lib/server/screens/request";
import { apiOf, uniqueKey } from "../support/api";
import { serverForFile } from "../support/in-process/server";
import { addPerson, addProject } from "../support/people";
import { PERSONAL_TOKEN } from "../support/server";

const server = await serverForFile();
const { owner } = server.api;

const contextOf = async (token: string) => ({ ...server.ctx, caller: await callerByToken(server.ctx, token) });
const patch = (path: string, body: object, caller = owner) => caller.call("PATCH", path, body);
const started = (facts = {}) => ({ type: "run.started", ...facts });
const finished = { type: "run.finished", outcome: "succeeded" };

async function aPerson(name: string, role = "reviewer") {
  const person = await addPerson(server.url, role);
  await patch("me", { name }, person.caller);
  return person;
}

async function aProject() {
  const own = await addProject(server.url);
  return {
    ...own,
    async tokenOf({ id: ownerId }) {
      const { id, token } = (await owner.post(`projects/${own.project}/tokens`, { name: "laptop", ownerId })).body;
      return { ...apiOf(server.url, token), id };
    },
    async hostOf(name: string, { id: ownerId }) {
      const { id } = (await own.agent.post("host", { name })).body;
      return (await patch(`hosts/${id}`, { ownerId })).body;
    },
    owners: (...keys: string[]) => Promise.all(keys.map(async (key) => (await own.run(key)).owner?.name ?? null)),
    async now({ token }) {
      const screen = await readNow(await contextOf(token), { project: own.project });
      const asked = screen.cards.flat().map(({ request }) => request.run);
      return { ...screen, asked: asked.sort(), working: screen.sorted.working.map(({ run }) => run.key).sort() };
    },
  };
}

test("a single user is offered no choice of people, even with runs of their own", async () => {
  const mine = await (await aProject()).tokenOf((await owner.get("me")).body);
  await mine.send("own", started());
  expect((await mine.run("own")).owner).not.toBeNull();
  const ctx = await contextOf(PERSONAL_TOKEN);
  expect([await nowChoice(ctx), await possibleOwners(ctx), await runOwners(ctx)]).toEqual([null, [], []]);
  await owner.call("DELETE", `runs/${(await mine.run("own")).id}`);
});

test("nor is a team offered Mine and All while nothing has an owner", async () => {
  const [ann, project] = [await aPerson("Ann"), await aProject()];
  await project.ask("anyone's");
  expect(await project.now(ann)).toMatchObject({ shows: null, asked: ["anyone's"] });
});

describe("a run", () => {
  test("is its token's owner's, however it arrives", async () => {
    const project = await aProject();
    const anns = await project.tokenOf(await aPerson("Ann"));
    await anns.send("events", started());
    await anns.send("import", { ...started(), source: "import" }, { ...finished, source: "import" });
    await anns.ask("request");
    await anns.agent.post("/v1/traces", tracesOf(newTraceId(), [agent({ "gen_ai.conversation.id": "otlp" })]), {
      "content-type": "application/json",
    });
    const params = {
      name: "request_approval",
      arguments: { run: "mcp", key: "push", title: "Push?", action: { tool: "Bash", input: {} }, waitSeconds: 0 },
    };
    await anns.agent.post(
      "/mcp",
      { jsonrpc: "2.0", id: 1, method: "tools/call", params },
      { "content-type": "application/json", accept: "application/json, text/event-stream" },
    );
    await project.send("unowned", started());
    expect(await project.owners("events", "import", "request", "otlp", "mcp")).toEqual(Array(5).fill("Ann"));
    expect(await project.owners("unowned")).toEqual([null]);
  });

  test("is its machine's owner's before its token's, and stays so when another token reports to it", async () => {
    const project = await aProject();
    const anns = await project.tokenOf(await aPerson("Ann"));
    await project.hostOf("desk", await aPerson("Bob"));
    await anns.send("on-desk", started({ host: "desk" }));
    await anns.send("elsewhere", started({ host: "laptop" }));
    await project.send("elsewhere", { type: "heartbeat" });
    expect(await project.owners("on-desk", "elsewhere")).toEqual(["Bob", "Ann"]);
  });

  test.each([[["top", "child", "grandchild"]], [["grandchild", "child", "top"]], [["grandchild", "top", "child"]]])(
    "follows its parent when they start in the order %j",
    async (order) => {
      const project = await aProject();
      await project.hostOf("desk", await aPerson("Ann"));
      await project.hostOf("worker", await aPerson("Bob"));
      const facts = {
        top: { host: "desk" },
        child: { parent: "top", host: "worker" },
        grandchild: { parent: "child" },
      };
      for (const key of order) await project.send(key, started(facts[key]));
      expect(await project.owners(...order)).toEqual(["Ann", "Ann", "Ann"]);
    },
  );

  test("that is open moves with its token or machine, and one that has finished stays", async () => {
    const [ann, bob, project] = [await aPerson("Ann"), await aPerson("Bob"), await aProject()];
    const token = await project.tokenOf(ann);
    await token.send("live", started({ host: "desk" }));
    await token.send("child", started({ parent: "live" }), finished);
    await token.send("over", started({ host: "desk" }), finished);
    await token.send("to-review", started({ host: "desk", review: true }), finished);
    const all = () => project.owners("live", "child", "to-review", "over");
    await patch(`tokens/${token.id}`, { ownerId: bob.id });
    expect(await all()).toEqual(["Bob", "Bob", "Bob", "Ann"]);
    const host = await project.hostOf("desk", await aPerson("Cy"));
    expect(await all()).toEqual(["Cy", "Cy", "Cy", "Ann"]);
    await owner.call("DELETE", `hosts/${host.id}`);
    expect(await all()).toEqual(["Bob", "Bob", "Bob", "Ann"]);
    await patch(`tokens/${token.id}`, { ownerId: null });
    expect(await all()).toEqual([null, null, null, "Ann"]);
  });

  test("of a removed person is nobody's, and their token goes on reporting", async () => {
    const [ann, project] = [await aPerson("Ann"), await aProject()];
    const token = await project.tokenOf(ann);
    await project.hostOf("desk", ann);
    await token.send("before", started({ host: "desk" }));
    await owner.call("DELETE", `people/${ann.id}`);
    await token.send("after", started({ host: "desk" }));
    expect(await project.owners("before", "after")).toEqual([null, null]);
  });
});

describe("giving a token or machine to someone", () => {
  test("is audited once", async () => {
    const [ann, project] = [await aPerson("Ann"), await aProject()];
    for (const _ of [1, 2]) {
      expect((await patch(`tokens/${project.tokenId}`, { ownerId: ann.id })).body.owner).toEqual({
        id: ann.id,
        name: "Ann",
      });
      await project.hostOf("desk", ann);
    }
    const { items } = (await owner.get("audit?limit=1000")).body;
    const ours = items.filter(
      ({ action, detail }) => action.endsWith(".assigned") && detail.project === project.project,
    );
    expect(ours.map((entry) => auditSentence(entry).replace(/.* gave/, "gave")).sort()).toEqual([
      `gave the agent token “agent” for ${project.project} to Ann.`,
      "gave the machine “desk” to Ann.",
    ]);
  });

  test("is refused with its cause, and changes nothing", async () => {
    const [ann, project] = [await aPerson("Ann"), await aProject()];
    const host = await project.hostOf("desk", { id: null });
    const [ofToken, ofHost] = [`tokens/${project.tokenId}`, `hosts/${host.id}`];
    for (const path of [ofToken, ofHost]) {
      expect((await patch(path, { ownerId: ann.id }, ann.caller)).status).toBe(403);
      expect((await patch(path, { ownerId: crypto.randomUUID() })).body.code).toBe("unknown_person");
      expect((await patch(path, { ownerId: "Ann" })).body.detail).toContain("a person's id");
    }
    expect((await patch(`tokens/${ann.tokenId}`, { ownerId: null })).body.code).toBe("personal_token");
    await patch(`projects/${project.project}/settings`, { restricted: true });
    const refusals = [
      await patch(ofToken, { ownerId: ann.id }),
      await patch(ofHost, { ownerId: ann.id, away: true }),
      await owner.post(`projects/${project.project}/tokens`, { name: "new", ownerId: ann.id }),
    ];
    for (const { body } of refusals) expect(body.detail).toBe("Ann cannot see this project. Make them a member first.");
    expect((await project.agent.post("host", { name: "desk", ownerId: ann.id })).body).toMatchObject({
      owner: null,
      away: false,
    });
  });
});

describe("Now", () => {
  async function aTeam() {
    const [ann, bob, project] = [await aPerson("Ann"), await aPerson("Bob"), await aProject()];
    const [anns, bobs] = [await project.tokenOf(ann), await project.tokenOf(bob)];
    const asked = {};
    for (const [name, api] of Object.entries({ ann: anns, bob: bobs, nobody: project })) {
      await api.send(`${name}-works`, started());
      asked[name] = await api.ask(`${name}-asks`);
    }
    return { ann, bob, project, anns, bobs, asked };
  }

  test("holds my work and nobody's until I choose All, and my counts and queue follow", async () => {
    const { ann, bob, project, asked } = await aTeam();
    const ctx = await contextOf(ann.token);
    const next = async () => (await readRequestScreen(ctx, asked.ann.id, project.project)).nextId;
    const badge = () => countPending(ctx, requestsShownTo(ann.id));
    expect(await project.now(ann)).toMatchObject({
      shows: "mine",
      asked: ["ann-asks", "nobody-asks"],
      working: ["ann-works", "nobody-works"],
      pendingCount: 2,
      leftOut: 0,
    });
    expect(await next()).toBe(asked.nobody.id);
    expect(await badge()).toBeLessThan(await countPending(ctx));

    await patch("me/now", { shows: "all" }, ann.browser);
    expect(await project.now(ann)).toMatchObject({ shows: "all", pendingCount: 3, working: { length: 3 } });
    expect(await next()).toBe(asked.bob.id);
    expect(await badge()).toBe(await countPending(ctx));
    expect((await project.now(bob)).asked).toEqual(["bob-asks", "nobody-asks"]);
  });

  test("keeps my run in sight while it waits for someone else's approval", async () => {
    const { ann, bob, project, anns } = await aTeam();
    const askedOthers = async (person) => (await project.now(person)).sorted.askedOthers.map(({ run }) => run.key);
    const { id } = await anns.ask("ann-works", { approvers: [bob.email] });
    await anns.ask("ann-asks", { title: "Deploy?", approvers: [bob.email] });
    expect([await askedOthers(ann), await askedOthers(bob)]).toEqual([["ann-works"], []]);
    expect(await project.now(ann)).toMatchObject({ asked: ["ann-asks", "nobody-asks"], pendingCount: 2 });
    expect(statusOf(await anns.run("ann-works")).label).toBe("Needs a decision");
    expect(statusOf(await project.run("nobody-asks")).label).toBe("Waiting for you");

    await patch("me/now", { shows: "all" }, ann.browser);
    expect(await askedOthers(ann)).toEqual([]);
    await patch("me/now", { shows: "mine" }, ann.browser);
    await bob.caller.post(`requests/${id}/decision`, { outcome: "approved" });
    expect(await askedOthers(ann)).toEqual([]);
  });

  test("of a newcomer has only what is nobody's, and what they are asked by name", async () => {
    const { project, anns } = await aTeam();
    const cy = await aPerson("Cy");
    await anns.send("ann-is-done", started({ review: true }), finished);
    await anns.ask("deploy", { approvers: [cy.email] });
    expect(await project.now(cy)).toMatchObject({
      asked: ["deploy", "nobody-asks"],
      working: ["nobody-works"],
      readyCount: 0,
    });
  });

  test("hands a waiting request to its run's new owner", async () => {
    const { ann, bob, project, anns } = await aTeam();
    await patch(`tokens/${anns.id}`, { ownerId: bob.id });
    await patch(`tokens/${project.tokenId}`, { ownerId: bob.id });
    expect((await project.now(ann)).asked).toEqual([]);
    expect((await project.now(bob)).pendingCount).toBe(3);
  });

  test.each([
    ["may no longer decide", ({ ann }) => patch(`people/${ann.id}`, { role: "viewer" })],
    [
      "can no longer see the project",
      ({ project }) => patch(`projects/${project.project}/settings`, { restricted: true }),
    ],
  ])("shows everyone the work of an owner who %s", async (_case, change) => {
    const team = await aTeam();
    await change(team);
    await server.sweep();
    const { asked, working } = await team.project.now({ token: PERSONAL_TOKEN });
    expect([...asked, ...working]).toEqual(expect.arrayContaining(["ann-asks", "ann-works"]));
  });
});

test("Away reaches my machines and nobody's, and another's only when an owner names it", async () => {
  const [ann, bob, project] = [await aPerson("Ann"), await aPerson("Bob"), await aProject()];
  await project.hostOf("anns", ann);
  await project.hostOf("nobodys", { id: null });
  const bobs = (await (await project.tokenOf(bob)).agent.post("host", { name: "bobs", away: true })).body;
  expect(bobs).toMatchObject({ owner: { name: "Bob" }, ownerBy: "token" });
  const away = async () =>
    (await owner.get("hosts")).body.items
      .filter((host) => host.project === project.project && host.away)
      .map(({ name }) => name);

  await patch("hosts", { away: true }, ann.caller);
  expect(await away()).toEqual(["anns", "bobs", "nobodys"]);
  await patch("hosts", { away: false });
  expect(await away()).toEqual(["anns", "bobs"]);
  await patch("hosts", { away: false }, ann.caller);
  const refused = await patch(`hosts/${bobs.id}`, { away: false }, ann.caller);
  expect(refused).toMatchObject({
    status: 403,
    body: { detail: "This machine belongs to Bob. Ask them, or an owner." },
  });
  expect(await away()).toEqual(["bobs"]);
  const { hosts, otherHosts } = await project.now(ann);
  expect([hosts.some(({ id }) => id === bobs.id), otherHosts]).toEqual([false, []]);
  await patch(`hosts/${bobs.id}`, { away: false });
  expect(await away()).toEqual([]);

  await patch(`projects/${project.project}/settings`, { restricted: true });
  await patch("hosts", { away: true });
  expect(await away()).toEqual(["anns", "bobs", "nobodys"]);
});

test("History and its CSV filter by person, repository and machine", async () => {
  const [ann, project, repo] = [await aPerson("Ann"), await aProject(), uniqueKey("repo")];
  const anns = await project.tokenOf(ann);
  await anns.send("a", started({ repo, host: "desk" }));
  await anns.send("b", started({ repo: "other", host: "laptop" }));
  await project.send("c", started({ repo, host: "laptop" }));
  const keys = async (query: string) =>
    (await ann.caller.get(`runs?project=${project.project}&${query}`)).body.items
      .map(({ key }) => key)
      .sort()
      .join("");
  const queries = [`owner=${ann.id}`, "owner=me", "owner=none", `repo=${repo}`, "host=laptop", "host=laptop&owner=me"];
  expect(await Promise.all(queries.map(keys))).toEqual(["ab", "ab", "c", "ac", "bc", "b"]);
  const lines = (await owner.get(`runs.csv?owner=${ann.id}&repo=${repo}`)).text.trim().split("\r\n");
  expect(lines).toEqual([expect.stringContaining(",host,owner"), expect.stringContaining(',"desk","Ann"')]);
  expect((await owner.get("runs?owner=Ann")).body.detail).toContain("a person's id");
  expect((await anns.agent.get("runs?key=a&owner=me")).body.code).toBe("not_a_person");
  const ctx = await contextOf(ann.token);
  expect(await valuesOf(ctx, "repo")).toContain(repo);
  expect(await runOwners(ctx)).toContainEqual({ id: ann.id, name: "Ann" });
});
