import { expect, test } from "vitest";
import { insights } from "@/lib/protocol/insights";
import { serverForFile, serverForTest } from "../support/in-process/server";
import { addProject } from "../support/people";

const server = await serverForFile();

const HOUR = 3_600_000;
const now = server.now();
const ago = (hours: number, type: string, fields = {}) => ({ at: now - hours * HOUR, type, ...fields });
const started = (hours: number, fields = {}) => ago(hours, "run.started", { quietSeconds: 86_400, ...fields });
const finished = (hours: number) => ago(hours, "run.finished", { outcome: "succeeded" });
const verdict = (hours: number, checks: { ok: boolean }[], commit?: string) =>
  ago(hours, "verdict", { ok: checks.every(({ ok }) => ok), checks, commit });

async function aProject() {
  const api = await addProject(server.url);
  const read = async (days = 7) =>
    insights.parse((await api.owner.get(`insights?project=${api.project}&days=${days}`)).body);
  return { ...api, read };
}

test("an empty project has no time, not zero hours", async () => {
  const api = await aProject();
  expect(await api.read()).toMatchObject({
    time: null,
    summary: "No agent has been at work this week.",
    checks: [],
  });
  expect((await api.owner.get("insights?project=nowhere")).status).toBe(404);
});

test("the parts sum to the whole, a child shares its parent's clock, and the period cuts a stretch", async () => {
  const api = await aProject();
  const idle = (hours: number, reason: string) => ago(hours, "run.idle", { reason });
  await api.send("night", started(30, { unattended: true }), idle(28, "unexplained"), finished(20));
  await api.send("parent", started(10), finished(4));
  await api.send("child", started(9, { parent: "parent" }), idle(8, "rate_limited"), finished(6));
  await api.send("gap", started(15, { quietSeconds: 60 }), finished(12));

  const week = await api.read();
  const inHours = (time: object) => Object.fromEntries(Object.entries(time).map(([part, ms]) => [part, ms / HOUR]));
  const parts = { workingMs: 6, waitingMs: 8, blockedMs: 2, unknownMs: 3, idleMs: 0, loopingMs: 0 };
  expect(inHours(week.time)).toEqual({ totalMs: 19, ...parts });
  expect(week.buckets.reduce((sum, { time }) => sum + time.totalMs, 0)).toBe(19 * HOUR);
  expect(week.summary).toBe(
    "Agents worked 6 h and waited 8 h this week; all of that was unattended runs waiting for a prompt.",
  );
  expect(week.causes.map(({ label, ms }) => [label, ms / HOUR]).at(-1)).toEqual(["rate limits", 2]);
  expect((await api.read(1)).summary).toContain("worked 4 h and waited 4 h in the last 24 hours");
});

test("days are the server's unless a time zone is given, and a zone that does not exist is refused", async () => {
  const api = await aProject();
  await api.send("long", started(60), finished(40));
  expect((await api.read()).timeZone).toBe(Intl.DateTimeFormat().resolvedOptions().timeZone);
  const { body } = await api.owner.get(`insights?project=${api.project}&timeZone=Asia/Kolkata`);
  expect(body.timeZone).toBe("Asia/Kolkata");
  expect(new Set(body.buckets.slice(1).map(({ from }) => from.slice(11)))).toEqual(new Set(["18:30:00.000Z"]));
  expect(body.buckets.reduce((sum, { time }) => sum + time.totalMs, 0)).toBe(20 * HOUR);
  const refused = await api.owner.get("insights?timeZone=Paris");
  expect([refused.status, refused.body.detail]).toEqual([400, expect.stringMatching(/timeZone.*such as Europe.Paris/)]);
});

test("the sentence adds up a cause that several projects share", async () => {
  const server = await serverForTest();
  const [one, other] = [await addProject(server.url), await addProject(server.url)];
  await one.send("a", started(9), ago(9, "run.idle", { reason: "needs_person" }), finished(6));
  await other.send("b", started(9), ago(9, "run.idle", { reason: "needs_person" }), finished(7));
  await other.send("c", started(9, { unattended: true }), ago(9, "run.idle", { reason: "unexplained" }), finished(5));
  const { summary } = (await one.owner.get("insights")).body;
  expect(summary).toContain("waited 9 h this week; 5 h of that was waiting for a reply.");
});

test("a wait that is still going on counts, and offers a rule until one answers it", async () => {
  const api = await aProject();
  const asked = await api.ask("run", { action: { tool: "Bash", input: { command: "make  all" } } });
  await api.send("run", { type: "heartbeat" });
  const cause = { label: "approval for `make all`", requests: 1 };
  server.pass(1000);
  expect((await api.read()).causes).toMatchObject([{ ...cause, draftFrom: asked.id, rule: null }]);
  await api.owner.post("rules", {
    project: api.project,
    outcome: "approved",
    match: { kind: "command", command: "make all" },
  });
  expect((await api.read()).causes).toMatchObject([{ ...cause, pending: 1, draftFrom: null, rule: null }]);
  await api.decide(asked.id);
  expect((await api.read()).causes).toMatchObject([{ ...cause, pending: 0, draftFrom: null, rule: "Allow make all" }]);
});

const MAKE = { action: { tool: "Bash", input: { command: "make" } } };
const allowMake = (project: string) => ({ project, outcome: "approved", match: { kind: "command", command: "make" } });

test("a rule is not said to answer a prompt that only its terminal can", async () => {
  const api = await aProject();
  const { id } = await api.ask("run", { ...MAKE, terminalOnly: true });
  server.pass(5000);
  await api.agent.delete(`requests/${id}`);
  expect((await api.read()).causes).toMatchObject([{ rule: null, draftFrom: null }]);
  await api.owner.post("rules", allowMake(api.project));
  expect((await api.read()).causes).toMatchObject([{ rule: null, draftFrom: null }]);
});

test("a rule is not said to answer requests that it leaves waiting", async () => {
  const api = await aProject();
  const first = await api.ask("run", { ...MAKE, key: "first" });
  for (let n = 0; n < 9; n += 1) await api.ask("run", { ...MAKE, key: `${n}` });
  server.pass(5000);
  await api.owner.post("rules", { ...allowMake(api.project), request: first.id });
  expect((await api.read()).causes).toMatchObject([{ rule: null, pending: 9 }]);
});

test("a request does not wait past its expiry, though no server was there to close it", async () => {
  const own = await serverForTest();
  const { owner, ask, run } = own.api;
  await ask("run", { ...MAKE, expiresInSeconds: 600 });
  own.pass(9 * HOUR);
  const minutesWaited = async () =>
    [
      (await owner.get("insights")).body.time.waitingMs,
      (await owner.post("rules/preview", allowMake("default"))).body.savedMs,
      (await run("run")).time.waitingMs,
    ].map((ms) => Math.round(ms / 60_000));
  expect(await minutesWaited()).toEqual([10, 10, 10]);
  await own.sweep();
  expect(await minutesWaited()).toEqual([10, 10, 10]);
  expect((await owner.get("decisions.csv")).text).toContain(",600,");
});

test("a rule for one file does not pass for the cure of a whole folder", async () => {
  const api = await aProject();
  const write = (file_path: string) => api.ask(file_path, { action: { tool: "Write", input: { file_path } } });
  const [left] = [await write("src/a.ts"), await write("src/b.ts")];
  const match = { kind: "path", access: "edit", paths: ["src/b.ts"] };
  await api.owner.post("rules", { project: api.project, outcome: "approved", match });
  const cause = { label: "approval for edits in `src/`", requests: 2, rule: null, draftFrom: left.id };
  expect((await api.read()).causes).toMatchObject([cause]);
});

test("checks are flagged for never passing, never failing, flipping and being bypassed", async () => {
  const api = await aProject();
  for (const run of [0, 1, 2]) {
    const rounds = Array.from({ length: 7 }, (_, round) =>
      verdict(20 - round, [
        { name: "e2e", ok: false },
        { name: "lint", ok: true, durationMs: 1000 * round },
      ]),
    );
    await api.send(`ci-${run}`, ...rounds, verdict(5, [{ name: "flaky", ok: run === 0 }], "abcdef0123"));
  }
  // The commit is the same here only because the fix is not committed yet.
  const edit = ago(3, "tool.finished", { tool: "Edit", input: { file_path: "a.ts" } });
  const unit = (hours: number, ok: boolean) => verdict(hours, [{ name: "unit", ok }], "1234567");
  await api.send("fix", unit(4, false), edit, unit(2, true));
  const skip = ago(1, "tool.finished", { tool: "Bash", input: { command: "git commit --no-verify" }, ok: true });
  await api.send("cheat", verdict(2, [{ name: "pytest", ok: true, passed: 0, failed: 0 }]), skip);

  const checks = Object.fromEntries((await api.read()).checks.map((check) => [check.name, check]));
  expect(
    Object.fromEntries(Object.values(checks).map(({ name, flags }) => [name, flags.map(({ kind }) => kind)])),
  ).toEqual({
    e2e: ["never_passed"],
    lint: ["never_failed"],
    flaky: ["flips"],
    unit: [],
    pytest: ["bypassed"],
    "The repository's hooks": ["bypassed"],
  });
  expect(checks.lint).toMatchObject({ results: 21, runs: 3, passRate: 1, medianMs: 3000 });
  expect(checks.unit).toMatchObject({ passRate: 0.5, medianMs: null });
  expect(checks.pytest.passRate).toBe(0);
});

test("a loop counts once, under its attempts' model and with their cost", async () => {
  const api = await aProject();
  const tests = (hours: number, ok: boolean) => verdict(hours, [{ name: "tests", ok }]);
  await api.send("loop", started(5, { task: "fix" }), tests(4, false), tests(3, true), finished(3));
  for (const attempt of ["one", "two"]) {
    const spend = ago(4.5, "usage", { costUsd: 1.5 });
    await api.send(attempt, started(5, { task: "fix", model: "large", parent: "loop" }), spend, finished(4.5));
  }
  await api.send("unjudged", started(5, { task: "fix", model: "small" }), finished(4));
  await api.send("unfinished", started(5, { task: "fix", model: "small" }));

  const large = { model: "large", runs: 1, verifiedRate: 1, medianRounds: 2, medianCostUsd: 3, medianMs: 2 * HOUR };
  const small = { model: "small", runs: 1, verifiedRate: null, medianRounds: null, medianCostUsd: null };
  expect((await api.read()).tasks).toMatchObject([{ task: "fix", leader: null, models: [large, small] }]);
});

test("a verdict that was marked as wrong is left out of its checks' pass rates", async () => {
  const api = await aProject();
  const unit = (id: string, hours: number, ok: boolean) => ({ ...verdict(hours, [{ name: "unit", ok }]), id });
  await api.send("marked", unit("a", 3, false), unit("b", 2, true), unit("c", 1, true));
  const [{ id }] = (await api.owner.get(`runs?project=${api.project}`)).body.items;
  expect((await api.owner.post(`runs/${id}/verdicts/wrong`, { verdict: "b", note: "Cached" })).status).toBe(200);
  expect((await api.read()).checks).toMatchObject([{ name: "unit", results: 2, passed: 1, passRate: 0.5 }]);
});

test("for a destructive command, only a rule that rejects it is suggested", async () => {
  const api = await aProject();
  const { id } = await api.ask("run", { action: { tool: "Bash", input: { command: "rm -rf build" } } });
  server.pass(1000);
  expect((await api.read()).causes).toMatchObject([{ requests: 1, draftFrom: null }]);
  await api.decide(id, { outcome: "rejected" });
  expect((await api.read()).causes).toContainEqual(expect.objectContaining({ rejected: 1, draftFrom: id }));
});
