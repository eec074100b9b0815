import { sql } from "drizzle-orm";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { callerByToken } from "@/lib/server/access/token-callers";
import { readInsightsCached } from "@/lib/server/insights/read-cached";
import { readRequestScreen } from "@/lib/server/screens/request";
import { changeStream } from "@/lib/server/stream/change-stream";
import { auditOf } from "../support/audit";
import { onPostgres, serverForFile, serverForTest } from "../support/in-process/server";
import { verifyText } from "../support/in-process/verify";
import { addPerson, addProject, openStream } from "../support/people";
import { addRestrictedProject } from "../support/restricted";

const server = await serverForFile();
const { url, api } = server;
const { owner } = api;

const change = (project: string, settings: object) => owner.call("PATCH", `projects/${project}/settings`, settings);
const setRole = (project: string, id: string, role: string) =>
  owner.call("PUT", `projects/${project}/members/${id}`, { role });
const contextOf = async (token: string) => ({ ...server.ctx, caller: await callerByToken(server.ctx, token) });
const npmTest = { action: { tool: "Bash", input: { command: "npm test" } } };

describe("members", () => {
  test("are added, changed, listed and removed, each once in the audit log", async () => {
    const [{ project }, { id, email }] = [await addProject(url), await addPerson(url, "viewer")];
    for (const role of ["reviewer", "reviewer", "viewer"]) expect((await setRole(project, id, role)).status).toBe(200);
    const member = { id, email, name: "The viewer", project, role: "viewer" };
    expect((await owner.get(`projects/${project}/members`)).body.items).toEqual([member]);
    expect((await owner.delete(`projects/${project}/members/${id}`)).body).toEqual(member);
    expect((await owner.delete(`projects/${project}/members/${id}`)).status).toBe(404);
    expect((await auditOf(url, id)).slice(1)).toEqual([
      expect.stringContaining(`added The viewer to ${project} as a reviewer.`),
      expect.stringContaining(`changed the role of The viewer in ${project} from reviewer to viewer.`),
      expect.stringContaining(`removed The viewer from the members of ${project}.`),
    ]);
    expect((await setRole(project, id, "owner")).body.errors).toMatchObject([{ field: "role" }]);
    expect((await setRole(project, "nobody", "viewer")).body.detail).toContain("no such person");
    expect((await setRole("nowhere", id, "viewer")).body.detail).toContain('no project "nowhere"');
  });

  test("have their role in an open project too, and their own elsewhere; an owner stays one", async () => {
    const open = await addProject(url);
    for (const [own, there, inside, outside] of [
      ["viewer", "reviewer", 200, 403],
      ["reviewer", "viewer", 403, 200],
      ["owner", "viewer", 200, 200],
    ] as const) {
      const { id, caller } = await addPerson(url, own);
      await setRole(open.project, id, there);
      const decide = async (where: typeof api) =>
        (await caller.post(`requests/${(await where.ask(own)).id}/decision`, { outcome: "approved" })).status;
      expect([await decide(open), await decide(api)], own).toEqual([inside, outside]);
    }
  });
});

test("where only owners make rules, a reviewer still decides, and can end only a rule that approves", async () => {
  const [{ project, ask }, { caller, token }] = [await addProject(url), await addPerson(url, "reviewer")];
  const { id } = await ask("run", npmTest);
  const rule = (outcome: string) => ({ project, outcome, match: { kind: "tool", tool: outcome, anyInput: true } });
  const offersRule = async () => (await readRequestScreen(await contextOf(token), id))?.fitsRule;
  expect(await offersRule()).toBe(true);
  await change(project, { rulesByOwnersOnly: true });
  expect(await offersRule()).toBe(false);
  expect((await caller.post("rules", rule("approved"))).body).toMatchObject({
    status: 403,
    detail: expect.stringContaining("Only owners"),
  });
  expect((await caller.post("rules", { ...rule("approved"), project: "default" })).status).toBe(201);
  const revoke = async (outcome: string) =>
    (await caller.delete(`rules/${(await owner.post("rules", rule(outcome))).body.id}`)).status;
  expect([await revoke("approved"), await revoke("rejected")]).toEqual([200, 403]);
  expect((await owner.get(`rules?project=${project}&status=active`)).body.items).toMatchObject([
    { outcome: "rejected" },
  ]);
  expect((await caller.post(`requests/${id}/decision`, { outcome: "approved" })).status).toBe(200);
});

test("an outsider is not given the insights that are being read for a member", async () => {
  const hidden = await addRestrictedProject(url);
  const people = [await hidden.addMember("viewer", "viewer"), await addPerson(url, "viewer")];
  const contexts = await Promise.all(people.map(({ token }) => contextOf(token)));
  const read = await Promise.all(contexts.map((ctx) => readInsightsCached(ctx, { days: 7 })));
  expect(read.map((insights) => hidden.traces.test(JSON.stringify(insights)))).toEqual([true, false]);
});

test("an outsider's stream is told of no change in the project, and a member's of each", async () => {
  const hidden = await addRestrictedProject(url);
  const { ids, project, secret } = hidden;
  const people = [await hidden.addMember("viewer", "viewer"), await addPerson(url, "reviewer")];
  const heard: (string | undefined)[] = [];
  onTestFinished(server.ctx.bus.on("changed", (projectId) => heard.push(projectId)));
  // What the bus carried is played to a stream on fake timers, so that no wait is needed to see that nothing came.
  async function isTold(token: string, changes: typeof heard) {
    const ctx = await contextOf(token);
    const on = vi.fn((_topic: string, _listener: (projectId?: string) => void) => () => {});
    vi.useFakeTimers();
    const stream = changeStream({ ...ctx, bus: { on, watch: () => () => {} } }, {}, async () => ({}));
    for (const projectId of changes) on.mock.calls.find(([topic]) => topic === "changed")?.[1](projectId);
    vi.advanceTimersByTime(1000);
    on.mock.calls.find(([topic]) => topic === "closing")?.[1]();
    vi.useRealTimers();
    return (await stream.text()).includes("event: change");
  }
  for (const [name, act] of Object.entries({
    event: () => hidden.send(secret, { type: "message", text: "More" }),
    request: () => hidden.ask(secret),
    decision: () => hidden.decide(ids.requests),
    attachment: () => hidden.attach("more"),
    steer: () => hidden.direct(secret, { kind: "steer", text: "More" }),
    mute: () => owner.call("PUT", `runs/${ids.runs}/mute`),
    dismissal: () => owner.post(`findings/${ids.findings}/dismiss`),
    away: () => owner.call("PATCH", `hosts/${ids.hosts}`, { away: false }),
    rule: () => owner.delete(`rules/${ids.rules}`),
    schedule: () => owner.delete(`schedules/${ids.schedules}`),
    settings: () => change(project, { retentionDays: 9 }),
    token: () => owner.delete(`tokens/${ids.tokens}`),
    deletion: () => owner.delete(`runs/${ids.runs}`),
  })) {
    heard.length = 0;
    await act();
    // On Postgres, the echo of an earlier change to the installation may still arrive.
    const changes = onPostgres ? heard.slice(-1) : [...heard];
    expect([await isTold(people[0].token, changes), await isTold(people[1].token, changes)], name).toEqual([
      true,
      false,
    ]);
  }
});

describe("losing access", () => {
  type Loss = (project: string, id: string) => Promise<unknown>;
  const LOSSES: [string, object, string | null, Loss, number][] = [
    [
      "the member is removed",
      { restricted: true },
      "reviewer",
      (project, id) => owner.delete(`projects/${project}/members/${id}`),
      404,
    ],
    ["the project is restricted", {}, null, (project) => change(project, { restricted: true }), 404],
    ["their role there is lowered", {}, "reviewer", (project, id) => setRole(project, id, "viewer"), 200],
    ["their own role is lowered", {}, null, (_, id) => owner.call("PATCH", `people/${id}`, { role: "viewer" }), 200],
    [
      "only the database says so",
      { restricted: true },
      "viewer",
      (_, id) => server.query(sql`delete from loopwatch.members where person_id = ${id}::uuid`),
      404,
    ],
  ];

  test.each(LOSSES)("a stream and a wait end when %s", async (_name, settings, role, lose, status) => {
    const serving = onPostgres ? await serverForTest({ databaseUrl: server.databaseUrl }) : server;
    const [{ project, ask }, person] = [await addProject(url), await addPerson(url, "reviewer")];
    await change(project, settings);
    if (role) await setRole(project, person.id, role);
    const { id } = await ask("run");
    const headers = { authorization: `Bearer ${person.token}` };
    const stream = await openStream(serving.url, headers);
    const watch = vi.spyOn(serving.ctx.bus, "watch");
    const waiting = fetch(`${serving.url}/api/v1/requests/${id}?wait=50`, { headers });
    await expect.poll(() => watch.mock.calls.map(([, watched]) => watched), { timeout: 60_000 }).toContain(id);
    watch.mockRestore();
    await lose(project, person.id);
    await stream.ended;
    expect((await waiting).status).toBe(status);
  });
});

describe("the audit log", () => {
  const entriesIn = (text: string) =>
    text
      .trim()
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));

  test("an outsider's is as if the project had never been, through deletions and a reuse of its name", async () => {
    const { url, api } = await serverForTest();
    const { caller } = await addPerson(url, "reviewer");
    const open = await api.ask("open");
    const read = async () => {
      const { text } = await caller.get("audit/export");
      expect(await verifyText(text)).toMatchObject({ code: 0 });
      return { text, entries: entriesIn(text), listed: (await caller.get("audit?limit=3")).body.items };
    };
    const before = await read();
    expect(before.entries).toEqual(entriesIn((await api.owner.get("audit/export")).text));

    const hidden = await addRestrictedProject(url);
    const { ids, project } = hidden;
    await hidden.decide((await hidden.ask("second")).id);
    const steps = [
      `schedules/${ids.schedules}`,
      `rules/${ids.rules}`,
      `hosts/${ids.hosts}`,
      `runs/${ids.runs}`,
      `projects/${project}`,
    ];
    for (const path of steps) {
      expect((await api.owner.delete(path)).status).toBeLessThan(300);
      const { entries, listed } = await read();
      expect(entries, path).toEqual([...before.entries, expect.objectContaining({ action: "export.abridged" })]);
      expect(listed, path).toEqual(before.listed);
    }

    const earlierHead = (await read()).entries.at(-1).hash;
    await api.decide(open.id);
    await api.owner.delete(`runs/${open.runId}`);
    await api.owner.post("projects", { name: project });
    const { text, entries } = await read();
    expect(entries.slice(before.entries.length + 1).map(({ action }) => action)).toEqual([
      "request.decided",
      "run.deleted",
      "project.created",
    ]);
    expect(await verifyText(text, "--includes", earlierHead)).toMatchObject({
      code: 0,
      said: expect.stringContaining("leaves out"),
    });
    expect(await verifyText((await api.owner.get("audit/export")).text)).toMatchObject({
      code: 0,
      said: expect.not.stringContaining("leaves out"),
    });
  });

  test("a detail that is missing with no deletion to account for it fails an outsider's export too", async () => {
    const damaged = await serverForTest();
    const { caller } = await addPerson(damaged.url, "viewer");
    await damaged.api.owner.call("PATCH", "projects/default/settings", { restricted: true });
    await damaged.query(sql`delete from loopwatch.audit_details where seq = 2`);
    expect((await verifyText((await caller.get("audit/export")).text)).said).toContain("Entry 2 was changed");
  });
});

test("a price does not tell an outsider of a model that only a restricted project uses", async () => {
  const [hidden, outsider] = [await addRestrictedProject(url), await addPerson(url, "reviewer")];
  const member = await hidden.addMember("viewer", "viewer");
  await api.send("priced", { type: "usage", model: "in-the-open", outputTokens: 100 });
  for (const model of [hidden.secret, "in-the-open"])
    expect((await owner.call("PUT", "prices", { model, input: 1, output: 2 })).status).toBe(200);
  for (const path of ["prices", "audit", "audit/export"])
    expect((await outsider.caller.get(path)).text, path).not.toMatch(hidden.traces);
  const priced = (model: string) => expect.objectContaining({ model, from: "owner" });
  expect((await outsider.caller.get("prices")).body.items).toContainEqual(priced("in-the-open"));
  expect((await member.caller.get("prices")).body.items).toContainEqual(priced(hidden.secret));
});
