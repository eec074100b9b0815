import { sql } from "drizzle-orm";
import { describe, expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { serverForFile } from "../support/in-process/server";

const server = await serverForFile();
const { api } = server;

const MINUTE = 60_000;
const start = server.now() - 600 * MINUTE;
const minute = (n: number) => start + n * MINUTE;
const failing = {
  type: "tool.finished",
  tool: "Bash",
  input: { command: "make deploy" },
  output: "Error: connection refused",
  exitCode: 1,
};
const edit = {
  type: "tool.finished",
  tool: "Edit",
  input: { file_path: "a.ts", old_string: "a", new_string: "b" },
  ok: true,
};
const pass = { type: "verdict", ok: true, checks: [{ name: "tests", ok: true, passed: 9 }] };
const red = (...failing: string[]) => ({ type: "verdict", ok: false, checks: [{ name: "tests", ok: false, failing }] });
const openFindings = async (key: string) => (await api.run(key)).findings.filter((finding) => finding.open);

test("a run that reports nothing but itself says what is unknown", async () => {
  const key = uniqueKey();
  await api.send(key, { type: "run.started", title: "First", repo: "shop" }, { type: "run.started", title: "Second" });
  const run = await api.run(key);
  expect(run).toMatchObject({
    project: "default",
    title: "Second",
    repo: "shop",
    state: "working",
    outcome: null,
    verified: false,
  });
  expect(run).toMatchObject({ progress: { trend: "unknown" }, usage: { inputTokens: null, costUsd: null } });
  expect(run.blindSpots.join()).toMatch(/cost/);
  expect((await api.agent.get(`runs/${run.id}`)).body).toEqual(run);
  expect((await api.agent.get("runs/nonsense")).status).toBe(404);
});

describe("a finished run", () => {
  test.each([
    ["an event dated before the finish", { type: "tool.started", call: "c", tool: "Bash", at: minute(1) }, "finished"],
    ["a later verdict", { ...pass, at: minute(3) }, "finished"],
    ["later usage", { type: "usage", inputTokens: 1, at: minute(3) }, "finished"],
    ["a later heartbeat", { type: "heartbeat", at: minute(3) }, "finished"],
    ["a later message", { type: "message", text: "again", at: minute(3) }, "working"],
  ])("and %s", async (_name, event, state) => {
    const key = uniqueKey();
    await api.send(key, { type: "run.finished", outcome: "succeeded", at: minute(2) });
    await api.send(key, event);
    expect((await api.run(key)).state).toBe(state);
  });

  test("can be made so by a reviewer", async () => {
    const key = uniqueKey();
    const request = await api.ask(key);
    expect((await api.owner.post(`runs/${request.runId}/close`)).body).toMatchObject({
      state: "finished",
      outcome: "unknown",
    });
    expect((await api.request(request.id)).status).toBe("withdrawn");
  });
});

test("verdicts give a trend, a history, and no_progress when they stall", async () => {
  const key = uniqueKey();
  await api.send(key, red("a", "b", "c", "d"), red("a", "b", "c"), red("a"));
  expect((await api.run(key)).progress.trend).toBe("converging");
  await api.send(key, red("a"), red("a"), { ...red("a"), id: "fourth" });
  expect(await api.run(key)).toMatchObject({
    state: "stuck",
    progress: { trend: "flat" },
    findings: [{ reason: "no_progress", raisedBy: "fourth" }],
  });
  await api.send(key, { ...pass, id: "green" });
  expect(await api.run(key)).toMatchObject({
    state: "working",
    verified: true,
    findings: [{ open: false, clearedBy: "green" }],
  });
  const verdicts = await api.verdicts(key);
  expect(verdicts.map(({ ok }) => ok)).toEqual([false, false, false, false, false, false, true]);
  expect(verdicts[1].checks[0].fixed).toEqual(["d"]);
  await api.send(key, edit);
  expect((await api.run(key)).verified).toBe(false);
});

test("a dismissal holds through further events, late ones too", async () => {
  const key = uniqueKey();
  await api.send(key, ...Array(6).fill(failing));
  const [finding] = await openFindings(key);
  expect(finding).toMatchObject({
    reason: "repeating",
    level: "stuck",
    summary: expect.stringContaining("make deploy"),
  });
  expect((await api.owner.post(`findings/${finding.id}/dismiss`)).body).toMatchObject({
    id: finding.id,
    dismissed: true,
  });
  await api.send(key, ...Array(40).fill(failing), { ...failing, at: minute(0) });
  const run = await api.run(key);
  expect(run.state).toBe("working");
  expect(run.findings.map(({ dismissed }) => dismissed)).not.toContain(false);
});

test("of usage and results that share a call the last counts, and each from the best source only", async () => {
  const key = uniqueKey();
  const usage = (outputTokens: number, at: number) => ({
    type: "usage",
    call: "m1",
    inputTokens: 100,
    outputTokens,
    at: minute(at),
  });
  await api.send(key, usage(5, 1), { type: "usage", source: "import", inputTokens: 999, at: minute(0) });
  await api.send(key, usage(50, 3));
  await api.send(key, usage(20, 2), { type: "usage", inputTokens: 1, costUsd: 0.1 }, { type: "usage", costUsd: 0.2 });
  const call = { call: "c1", tool: "Bash" };
  await api.send(key, { ...call, type: "tool.started" }, { ...call, type: "tool.finished" });
  await api.send(key, { ...call, type: "tool.finished" }, { type: "tool.finished", tool: "Bash", source: "otlp" });
  expect(await api.run(key)).toMatchObject({
    toolCalls: 1,
    eventCount: 10,
    usage: { inputTokens: 101, outputTokens: 50, costUsd: 0.3 },
  });
});

test("the parts of a run's time sum to the whole", async () => {
  const key = uniqueKey();
  const say = (at: number) => ({ type: "message", text: "…", role: "user", at: minute(at) });
  const idle = (reason: string, at: number) => ({ type: "run.idle", reason, at: minute(at) });
  await api.send(
    key,
    say(0),
    idle("needs_person", 5),
    say(65),
    idle("rate_limited", 70),
    say(90),
    idle("no_work", 91),
    say(94),
  );
  await api.send(
    key,
    say(194),
    { type: "run.finished", outcome: "failed", at: minute(195) },
    { type: "usage", at: minute(300) },
  );
  const inMinutes = Object.entries((await api.run(key)).time).map(([part, ms]) => [part, Number(ms) / MINUTE]);
  expect(Object.fromEntries(inMinutes)).toEqual({
    totalMs: 195,
    workingMs: 12,
    waitingMs: 60,
    blockedMs: 20,
    idleMs: 3,
    unknownMs: 100,
    loopingMs: 0,
  });
});

describe("silence", () => {
  test("is found by the clock alone, and only where it is unexpected", async () => {
    const [dead, waiting, idle, imported, traced] = [1, 2, 3, 4, 5].map(() => uniqueKey());
    const started = { type: "run.started", quietSeconds: 1 };
    await api.ask(waiting);
    await api.send(waiting, started);
    await api.send(idle, started, { type: "run.idle", reason: "no_work" });
    await api.send(imported, { ...started, source: "import" });
    await api.send(traced, { ...started, source: "otlp" });
    await api.send(dead, started);
    await server.sweepFor(2000);
    expect([(await api.run(dead)).state, (await api.run(traced)).state]).toEqual(["stuck", "idle"]);
    expect(await openFindings(dead)).toMatchObject([{ reason: "silent", raisedBy: null }]);
    for (const key of [waiting, idle, imported, traced]) expect((await api.run(key)).findings).toEqual([]);
    expect((await api.run(imported)).state).toBe("idle");

    await api.send(dead, { type: "run.started", quietSeconds: 600, id: "back" });
    expect(await api.run(dead)).toMatchObject({ state: "working", findings: [{ open: false, clearedBy: "back" }] });
  });

  test("of a parent ends when a descendant is active", async () => {
    const [parent, child, grandchild] = [1, 2, 3].map(() => uniqueKey());
    await api.send(child, { type: "run.started", parent });
    await api.send(grandchild, { type: "run.started", parent: child });
    await api.send(parent, { type: "run.started", quietSeconds: 2 });
    await server.sweepFor(3000);
    expect((await api.run(parent)).state).toBe("stuck");
    await api.ask(grandchild);
    await api.send(grandchild, { type: "heartbeat" });
    expect((await api.run(parent)).state).toBe("working");
  });
});

describe("a child", () => {
  test("keeps the first parent that it names, and a cycle is ignored", async () => {
    const [a, b, other] = [1, 2, 3].map(() => uniqueKey());
    await api.send(b, { type: "run.started", parent: a }, { type: "run.started", parent: other });
    await api.send(a, { type: "run.started", parent: b });
    expect(await api.run(b)).toMatchObject({ parent: a, parentId: (await api.run(a)).id });
    expect((await api.run(a)).parent).toBeNull();
  });

  test("undoes its ancestors' verified by an edit after their verdict, whenever that arrives", async () => {
    const [parent, child, grandchild] = [1, 2, 3].map(() => uniqueKey());
    await api.send(parent, { ...pass, at: minute(5) });
    await api.send(child, { type: "run.started", parent, at: minute(0) }, { ...edit, at: minute(4) });
    expect(await api.run(parent)).toMatchObject({ verified: true, toolCalls: 0 });
    await api.send(grandchild, { ...edit, at: minute(6) });
    await api.send(grandchild, { type: "run.started", parent: child, at: minute(1) });
    expect((await api.run(parent)).verified).toBe(false);
  });
});

test("runs are found by the words of their titles, commands, errors and decisions, and by commit or pull request", async () => {
  const [key, word] = [uniqueKey(), uniqueKey("w").replace("-", "")];
  const commit = "9fceb02d0ae598e95dc970b74767f19372d61af8";
  await api.send(
    key,
    { type: "run.started", title: `Mend ${word} 登录`, branch: "fix/refresh" },
    { ...failing, input: { command: "vitest src/auth/login.test.ts" } },
    { type: "effect", summary: "Opened 13", commit, url: "https://example.com/shop/pull/12" },
  );
  await api.decide((await api.ask(key, { title: "Rotate keys?" })).id, {
    outcome: "rejected",
    note: "Friday's freeze",
  });
  const finds = async (q: string) =>
    (await api.agent.get(`runs?q=${encodeURIComponent(`${word} ${q}`)}`)).body.items.length;
  const present = [
    "",
    "MEND",
    "login",
    "登录",
    "refused",
    "fix/refresh",
    "9fceb02",
    "rotate",
    "friday's",
    "https://example.com/shop/pull/12/files",
    key,
  ];
  for (const q of present) expect([q, await finds(q)]).toEqual([q, 1]);
  for (const q of ["logout", "9fceb0", "https://example.com/shop/pull/13", "') | !x \\"])
    expect([q, await finds(q)]).toEqual([q, 0]);
});

test("runs are listed in pages, filtered by state", async () => {
  const word = uniqueKey("w").replace("-", "");
  const keys = [1, 2, 3, 4, 5].map(() => uniqueKey(word));
  for (const key of keys) await api.send(key, { type: "run.finished", outcome: "failed", at: minute(1) });
  await api.send(keys[0], { type: "message", text: "again" });
  const first = (await api.owner.get(`runs?q=${word}&state=finished&limit=3`)).body;
  const second = (await api.owner.get(`runs?q=${word}&state=finished&limit=3&cursor=${first.next}`)).body;
  expect([...first.items, ...second.items].map(({ key }) => key).sort()).toEqual(keys.slice(1).sort());
  expect(second.next).toBeNull();
  expect((await api.owner.get("runs?state=busy")).body.detail).toContain("working");
});

test("the checks of descendants count for a run, however they arrive, and survive a rebuild", async () => {
  const [parent, child, grandchild] = [1, 2, 3].map(() => uniqueKey());
  const ran = (at: number, output: string) => ({
    ...{ type: "tool.finished", tool: "Bash", input: { command: "mise run test | tail" } },
    ...{ output, ok: true, at: minute(at) },
  });
  const statusOf = async (key: string) => (await api.run(key)).progress.status;
  await api.send(parent, { type: "run.started", at: minute(0) });
  await api.send(child, ran(2, "1 failed, 8 passed in 0.1s"));
  expect(await statusOf(parent)).toBe("none");
  await api.send(child, { type: "run.started", parent, at: minute(1) });
  expect(await statusOf(parent)).toBe("failing");
  await api.send(grandchild, { type: "run.started", parent: child, at: minute(3) }, ran(4, "9 passed in 0.1s"));
  expect(await api.run(parent)).toMatchObject({ verified: false, findings: [], progress: { status: "passing" } });

  // As release 0.1.0 left them: no word of the child's checks in the parent's log.
  const ids = await Promise.all([parent, child, grandchild].map(async (key) => (await api.run(key)).id));
  await server.query(sql`delete from loopwatch.run_log where run_id in ${ids} and type = 'descendant.checked'`);
  await server.query(sql`update loopwatch.runs set fold_version = 0, summary_version = 0 where id in ${ids}`);
  await api.send(parent, { type: "heartbeat" });
  expect(await statusOf(parent)).toBe("none");
  for (const key of [child, grandchild]) await api.send(key, { type: "heartbeat" });
  expect(await statusOf(parent)).toBe("passing");
});
