import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { auditOf, exportOf } from "../support/audit";
import { serverForFile } from "../support/in-process/server";
import { verifyText } from "../support/in-process/verify";
import { addPerson, addProject } from "../support/people";

const server = await serverForFile();

const HOUR = 3_600_000;

const bash = (command: string) => ({ action: { tool: "Bash", input: { command } } });
const inHours = (ms: number) => Math.round(ms / HOUR);

async function aProject() {
  const api = await addProject(server.url);
  const rule = (command: string, fields = {}, anyArguments = false) => ({
    ...{ project: api.project, outcome: "approved", match: { kind: "command", command, anyArguments } },
    ...fields,
  });
  const save = async (...given: Parameters<typeof rule>) => (await api.owner.post("rules", rule(...given))).body;
  const outcome = async (run: string, command: string) =>
    (await api.ask(run, bash(command))).decision?.outcome ?? "person";
  return { ...api, rule, save, outcome };
}

test("a matching request comes back decided, is audited under the rule's name, and holds up nothing", async () => {
  const api = await aProject();
  const rule = await api.save("npm test", { name: "Tests are fine", note: "Go ahead." });
  const asked = await api.ask("run", { key: "one", ...bash("npm test") });
  const decision = { outcome: "approved", note: "Go ahead.", by: { kind: "rule", name: "Tests are fine" } };
  expect(asked).toMatchObject({ status: "decided", decision });
  expect((await api.run("run")).state).not.toBe("waiting");
  expect(await api.ask("run", { key: "one", ...bash("npm test") })).toMatchObject({ id: asked.id, decision });
  expect(await auditOf(server.url, asked.id)).toEqual([expect.stringContaining("Tests are fine")]);
  expect((await api.owner.get(`rules?project=${api.project}`)).body.items).toMatchObject([
    { id: rule.id, answered: 1 },
  ]);
  expect((await verifyText(await exportOf(server.url))).code).toBe(0);
});

test("only what no rule answers is news", async () => {
  const api = await aProject();
  await api.save("make");
  const [ruled, open] = [await api.ask("run", bash("make")), await api.ask("run", bash("ls"))];
  const news = await server.query(sql`select subject from loopwatch.outbox where run_id = ${ruled.runId}`);
  expect(news).toEqual([{ subject: open.id }]);
});

test("a chain, a secret, a title, a question and another project all go to a person", async () => {
  const [api, other] = [await aProject(), await aProject()];
  await api.save("npm test", {}, true);
  const asked = [
    await api.ask("run", bash("npm test && rm -rf .")),
    await api.ask("run", bash(`npm test ghp_${"a1".repeat(15)}`)),
    await api.ask("run", { title: "npm test" }),
    await api.ask("run", { kind: "question", ...bash("npm test") }),
    await other.ask("run", bash("npm test")),
  ];
  expect(asked.map(({ status }) => status)).toEqual(Array(5).fill("pending"));
});

test("a run's approve rule is for that run alone, and its reject rule binds its children", async () => {
  const api = await aProject();
  await api.send("parent", { type: "run.started" });
  await api.send("child", { type: "run.started", parent: "parent" });
  await api.save("make", { run: "parent" });
  await api.save("git push");
  await api.save("git push", { run: "parent", outcome: "rejected" });
  const outcomes = (command: string) =>
    Promise.all(["parent", "child", "other"].map((run) => api.outcome(run, command)));
  expect(await outcomes("make")).toEqual(["approved", "person", "person"]);
  expect(await outcomes("git push")).toEqual(["rejected", "rejected", "approved"]);
});

test("a rule stops at its date, or when revoked, even if it was saved twice at once", async () => {
  const api = await aProject();
  await api.save("make", { expiresAt: new Date(server.now() + HOUR).toISOString() });
  const [one, twin] = await Promise.all([api.save("ls"), api.save("ls")]);
  expect(twin.id).toBe(one.id);
  expect([await api.outcome("a", "make"), await api.outcome("a", "ls")]).toEqual(["approved", "approved"]);
  server.pass(HOUR);
  for (const _ of [1, 2]) expect((await api.owner.delete(`rules/${one.id}`)).body.status).toBe("revoked");
  expect([await api.outcome("a", "make"), await api.outcome("a", "ls")]).toEqual(["person", "person"]);
  expect(await auditOf(server.url, one.id)).toHaveLength(2);
  expect((await api.owner.get(`rules?project=${api.project}&status=expired`)).body.items).toHaveLength(1);
});

test("saving from a card releases its waiter, but only if the rule matches and the card has not expired", async () => {
  const api = await aProject();
  const card = await api.ask("run", bash("make"));
  const waiter = api.agent.get(`requests/${card.id}?wait=30`);
  expect(await api.save("make all", { request: card.id })).toMatchObject({ answeredRequest: false });
  expect(await api.save("make", { request: card.id })).toMatchObject({ answeredRequest: true });
  expect((await waiter).body.decision).toMatchObject({ outcome: "approved", by: { kind: "rule", name: "Allow make" } });

  const atTerminal = await api.ask("run", { ...bash("pwd"), terminalOnly: true });
  const preview = await api.owner.post("rules/preview", api.rule("pwd", { request: atTerminal.id }));
  expect(preview.body).toMatchObject({ answersRequest: false });
  expect(await api.save("pwd", { request: atTerminal.id })).toMatchObject({ answeredRequest: false });
  expect((await api.request(atTerminal.id)).status).toBe("pending");

  const stale = await api.ask("run", { ...bash("ls"), expiresInSeconds: 60 });
  server.pass(HOUR);
  expect(await api.save("ls", { request: stale.id })).toMatchObject({ answeredRequest: false });
  expect((await api.request(stale.id)).status).toBe("expired");
});

test("the replay counts overlapping waits once, names differing answers, and saves nothing", async () => {
  const api = await aProject();
  async function wait(hours: number, commands: string[], decision?: object) {
    const asked = [];
    for (const command of commands) asked.push(await api.ask("run", { ...bash(command), editable: true }));
    server.pass(hours * HOUR);
    for (const { id } of asked) await api.decide(id, decision);
  }
  await wait(2, ["npm install", "npm install zod"]);
  await wait(8, ["npm install", "git push"]);
  await wait(1, ["npm install left-pad"], { outcome: "rejected", note: "No." });
  await wait(1, ["npm install a"], { outcome: "approved", input: { command: "npm install b" } });
  await wait(4, ["npm install evil"]);
  await api.save("npm install evil", { outcome: "rejected" });

  const { body } = await api.owner.post("rules/preview", api.rule("npm install", {}, true));
  expect(body).toMatchObject({ examined: 7, answered: 5, overruled: 1, differentCount: 2 });
  expect(inHours(body.savedMs)).toBe(4);
  expect(body.different).toMatchObject([
    { did: "edited" },
    { did: "rejected", action: "npm install left-pad", note: "No." },
  ]);
  expect(await api.outcome("run", "npm install")).toBe("person");
});

test("the replay owns up to answers that it cannot see, and to those of another rule", async () => {
  const api = await aProject();
  await api.agent.delete(`requests/${(await api.ask("run", bash("git push"))).id}`);
  await api.save("git status");
  await api.ask("run", bash("git status"));
  const { body } = await api.owner.post("rules/preview", api.rule("git", { outcome: "rejected" }, true));
  expect(body).toMatchObject({
    answered: 2,
    withdrawn: 1,
    different: [{ by: "The rule “Allow git status”", did: "approved" }],
  });
});

test("only a reviewer makes a rule, and a bad one is refused with its cause", async () => {
  const api = await aProject();
  const [viewer, reviewer] = [await addPerson(server.url, "viewer"), await addPerson(server.url, "reviewer")];
  const replies = await Promise.all(
    [api.agent, viewer.caller, reviewer.caller].map((one) => one.post("rules", api.rule("ls"))),
  );
  expect(replies.map(({ status }) => status)).toEqual([403, 403, 201]);
  const foreign = await (await aProject()).ask("run", bash("ls"));
  for (const [rule, status, detail] of [
    [api.rule("a && b"), 422, "one plain command"],
    [api.rule("ls", { expiresAt: "2020-01-01T00:00:00Z" }), 422, "in the past"],
    [api.rule("ls", { until: "2099-01-01T00:00:00Z" }), 422, "until"],
    [api.rule("ls", { run: "nowhere" }), 404, "no run"],
    [api.rule("ls", { request: foreign.id }), 404, "no such request"],
  ]) {
    expect((await api.owner.post("rules", rule)).body).toMatchObject({
      status,
      detail: expect.stringContaining(detail),
    });
  }
});

test("a save with another end, name or note replaces the rule, and revoking that leaves none", async () => {
  const api = await aProject();
  const inAnHour = () => ({ expiresAt: new Date(server.now() + HOUR).toISOString() });
  const first = await api.save("npm test", inAnHour());
  server.pass(2000);
  let last = first;
  for (const fields of [inAnHour(), {}, { name: "Tests" }, { name: "Tests", note: "Fine." }]) {
    const saved = await api.owner.post("rules", api.rule("npm test", fields));
    expect(saved.status).toBe(201);
    expect((await api.owner.get(`rules?project=${api.project}&status=active`)).body.items).toMatchObject([
      { id: saved.body.id, ...fields },
    ]);
    expect(await auditOf(server.url, last.id)).toHaveLength(2);
    last = await api.save("npm test", fields);
    expect(last.id).toBe(saved.body.id);
  }
  await api.owner.delete(`rules/${last.id}`);
  expect(await api.outcome("run", "npm test")).toBe("person");
});

test("a rule that is saved in another spelling is one rule, and revoking it also ends a twin that was stored", async () => {
  const api = await aProject();
  const [one, wider] = [await api.save("npm test"), await api.save("npm test -s")];
  const respelt = { match: { kind: "command", command: "npm  'test'" } };
  expect(await api.owner.post("rules", api.rule("", respelt))).toMatchObject({ status: 200, body: { id: one.id } });
  await server.query(sql`
    insert into loopwatch.rules (id, project_id, name, outcome, match, created_by, created_at, expires_at)
    select gen_random_uuid(), project_id, 'Twin', outcome, '{"kind": "command", "command": "npm test"}', created_by, created_at,
      created_at + interval '1 day'
    from loopwatch.rules where id = ${one.id}`);
  await api.owner.delete(`rules/${one.id}`);
  expect(await api.outcome("run", "npm test")).toBe("person");
  expect((await api.owner.get(`rules?project=${api.project}&status=active`)).body.items).toMatchObject([
    { id: wider.id },
  ]);

  await api.save("npm test");
  await api.owner.delete(`rules/${one.id}`);
  expect(await api.outcome("again", "npm test")).toBe("approved");
});

test("saving answers the waiting requests that were offered, and no others", async () => {
  const [api, other] = [await aProject(), await aProject()];
  const ask = (run: string, command = "make") => api.ask(run, bash(command));
  const [first, second, taken, unlike] = [await ask("a"), await ask("b"), await ask("c"), await ask("d", "make all")];
  const foreign = await other.ask("a", bash("make"));
  const { waiting } = (await api.owner.post("rules/preview", api.rule("make", { request: first.id }))).body;
  expect(waiting.map(({ id }) => id).sort()).toEqual([second.id, taken.id].sort());
  const late = await ask("e");
  await api.decide(taken.id, { outcome: "rejected" });
  const saved = await api.save("make", { request: first.id, requests: [second.id, taken.id, unlike.id, foreign.id] });
  expect(saved.answeredRequests.sort()).toEqual([first.id, second.id].sort());
  expect((await api.request(second.id)).decision).toMatchObject({ outcome: "approved", by: { kind: "rule" } });
  expect((await api.request(taken.id)).decision.outcome).toBe("rejected");
  for (const left of [await api.request(late.id), await api.request(unlike.id), await other.request(foreign.id)])
    expect(left.status).toBe("pending");
});

test("a line is approved by several rules together, all named, for as long as each of them holds", async () => {
  const api = await aProject();
  await api.send("run", { type: "run.started", folder: "/repo" });
  await api.send("other", { type: "run.started", folder: "/repo" });
  const expiresAt = new Date(server.now() + HOUR).toISOString();
  const rules = [await api.save("make", { run: "run", note: "Go." }), await api.save("tail", { expiresAt }, true)];
  const line = "cd /repo/src && make 2>&1 | tail -20";
  const asked = await api.ask("run", bash(line));
  const names = rules.map(({ name }) => name);
  expect(asked.decision).toMatchObject({ outcome: "approved", note: "Go.", by: { name: names.join(" + "), names } });
  expect(await auditOf(server.url, asked.id)).toEqual([expect.stringContaining(names.join(" + "))]);
  const [entry] = (await api.owner.get(`audit?subject=${asked.id}`)).body.items;
  expect(entry.detail.rules).toMatchObject([
    { id: rules[0].id, runId: asked.runId },
    { id: rules[1].id, expiresAt },
  ]);
  expect((await api.owner.get(`rules?project=${api.project}`)).body.items).toMatchObject([
    { answered: 1 },
    { answered: 1 },
  ]);

  const relative = async (place: object) => (await api.ask("run", { ...bash("cd src && make"), ...place })).status;
  expect([await relative({}), await relative({ cwd: "/repo", uncertainCd: true })]).toEqual(["pending", "pending"]);
  expect(await relative({ cwd: "/repo" })).toBe("decided");
  expect(await api.outcome("other", line)).toBe("person");
  server.pass(HOUR);
  expect(await api.outcome("run", line)).toBe("person");
});

test("the missing parts of a line are previewed and saved together, or not at all, and Insights names them", async () => {
  const api = await aProject();
  await api.send("run", { type: "run.started", folder: "/repo" });
  await api.save("make");
  const card = await api.ask("run", bash("cd /repo && make && ls | wc"));
  server.pass(HOUR);
  const waiting = await api.ask("run", bash("ls; make"));
  await api.ask("run", bash("ls && rm x"));
  const withAlso = (command: string) => api.rule("ls", { also: [{ kind: "command", command }], request: card.id });
  const preview = async (body: object) => (await api.owner.post("rules/preview", body)).body;
  expect(await preview(api.rule("ls", { request: card.id }))).toMatchObject({ answered: 1, answersRequest: false });
  expect(await preview(withAlso("wc"))).toMatchObject({
    answered: 2,
    answersRequest: true,
    waiting: [{ id: waiting.id }],
  });

  expect((await api.owner.post("rules", withAlso("wc > x"))).body).toMatchObject({ errors: [{ field: "also.0" }] });
  expect((await api.owner.get(`rules?project=${api.project}`)).body.items).toHaveLength(1);
  const saved = (await api.owner.post("rules", { ...withAlso("wc"), requests: [waiting.id] })).body;
  expect(saved).toMatchObject({ also: [{ name: "Allow wc" }], answeredRequests: [card.id, waiting.id] });
  const { causes } = (await api.owner.get(`insights?project=${api.project}`)).body;
  expect(causes[0]).toMatchObject({ rule: "Allow make + Allow ls + Allow wc" });
});
