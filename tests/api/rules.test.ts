import { beforeAll, expect, test } from "vitest";
import { auditOf, exportOf, verifyText } from "../support/audit";
import { startServerAt } from "../support/clock";
import { addPerson, addProject } from "../support/people";
import { withSql } from "../support/postgres";
import { shared } from "../support/shared";

const HOUR = 3_600_000;
let server: Awaited<ReturnType<typeof startServerAt>>;
beforeAll(async () => {
  server = await startServerAt(Date.now());
  return server.dispose;
});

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
  expect(verifyText(await exportOf(server.url)).code).toBe(0);
});

test.runIf(shared.databaseUrl)("only what no rule answers is news", async () => {
  const api = await aProject();
  await api.save("make");
  const [ruled, open] = [await api.ask("run", bash("make")), await api.ask("run", bash("ls"))];
  const news = await withSql(
    server.databaseUrl,
    (sql) => sql`select subject from loopwatch.outbox where run_id = ${ruled.runId}`,
  );
  expect([...news]).toEqual([{ subject: open.id }]);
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
