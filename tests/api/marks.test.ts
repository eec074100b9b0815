import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { and, eq } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { outbox } from "@/db/schema/outbox";
import { dismissals, findings, runLog, runs } from "@/db/schema/runs";
import { readCorpus } from "@/scripts/eval/corpus";
import { judge } from "@/scripts/eval/judge";
import { uniqueKey } from "../support/api";
import { serverForFile } from "../support/in-process/server";
import { addProject } from "../support/people";

const server = await serverForFile();
const { owner } = server.api;

const READ = { type: "tool.finished", tool: "Read", input: { file_path: "a.ts" }, output: "a", ok: true };
const FAILING = { type: "tool.finished", tool: "Bash", input: { command: "make deploy" }, output: "denied", ok: false };
const LOOP = [READ, ...Array(8).fill(FAILING)];

async function newProject() {
  const { project: name, ...api } = await addProject(server.url);
  const send = async (key, ...events) => {
    server.pass(1000);
    await api.send(key, ...events);
    return api.run(key);
  };
  return {
    name,
    send,
    directives: async ({ key }) => (await api.agent.get(`directives?run=${key}`)).body.items,
    read: ({ key }) => api.run(key),
    start: (...events) => send(uniqueKey(), ...events),
    alarms: async () => (await owner.get(`insights?project=${name}`)).body.alarms,
    set: (settings) => owner.call("PATCH", `projects/${name}/settings`, settings),
  };
}

const alarmOf = (run) => run.findings.find(({ open }) => open);
const dismissal = (run) => `findings/${alarmOf(run).id}/dismiss`;
async function rebuild({ id }) {
  await server.ctx.db.update(runs).set({ foldVersion: 0, summaryVersion: 0 }).where(eq(runs.id, id));
  await server.sweep();
}
async function audited({ id }) {
  const { items } = (await owner.get(`audit?runId=${id}`)).body;
  return items.map(({ action }) => action).sort();
}

test("marks last through a rebuild, are audited once, and can be undone", async () => {
  const project = await newProject();
  const run = await project.start(...LOOP);
  for (const _twice of [1, 2]) {
    await owner.post(dismissal(run));
    await owner.call("PUT", `runs/${run.id}/stuck`);
  }
  await rebuild(run);
  expect(await project.read(run)).toMatchObject({ state: "working", markedStuck: { by: expect.any(String) } });
  for (const _twice of [1, 2]) {
    expect((await owner.delete(dismissal(run))).body.dismissed).toBe(false);
    expect((await owner.delete(`runs/${run.id}/stuck`)).body).not.toHaveProperty("markedStuck");
  }
  await rebuild(run);
  expect((await project.read(run)).state).toBe("stuck");
  expect(await project.alarms()).toMatchObject({ kinds: [{ raised: 1, right: 0, wrong: 0 }], missed: 0 });
  expect(await audited(run)).toEqual([
    "finding.dismissed",
    "finding.restored",
    "run.marked_stuck",
    "run.unmarked_stuck",
  ]);
});

test("Insights counts right, wrong, unmarked and missed, and the evaluation reads the export", async () => {
  const project = await newProject();
  const [right, wrong] = [await project.start(...LOOP), await project.start(...LOOP)];
  await project.start(...LOOP);
  const call = { tool: "Grep", call: "c1" };
  const missed = await project.start(
    { type: "tool.started", ...call, input: { pattern: "x" }, kind: "search" },
    { type: "tool.finished", ...call, output: "none" },
  );
  await owner.post(dismissal(wrong));
  for (const { id } of [right, missed]) await owner.call("PUT", `runs/${id}/stuck`);
  // The mark says nothing of an alarm that came after it.
  await project.send(missed.key, ...LOOP);
  const { reason } = alarmOf(right);
  const expected = { kinds: [{ reason, raised: 4, right: 1, wrong: 1 }], missed: 1 };
  expect(await project.alarms()).toEqual(expected);
  // As when newer rules no longer raise what was dismissed under an earlier release.
  await server.ctx.db.delete(findings).where(eq(findings.runId, wrong.id));
  expect(await project.alarms()).toEqual(expected);

  const folder = mkdtempSync(join(tmpdir(), "loopwatch-marks-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "marked-runs.jsonl");
  writeFileSync(file, (await owner.get(`marks/export?project=${project.name}`)).text);
  const exported = new Map(readCorpus(file).map((run) => [run.id, run]));
  expect(exported.size).toBe(3);
  expect(exported.get(right.id)).toMatchObject({ group: "stuck", kind: reason, stuck_from: 1 });
  expect(exported.get(wrong.id)).toMatchObject({ group: "healthy", steps: { length: 9 } });
  expect(exported.get(missed.id).steps).toMatchObject([{ input: { pattern: "x" }, output: "none", error: null }]);
  const alarmed = [right, wrong, missed].map(({ id }) => judge(exported.get(id)).alarmAt !== null);
  expect(alarmed).toEqual([true, true, false]);
  expect((await owner.get("marks/export?project=nowhere")).status).toBe(404);
});

test("an export keeps exit codes, batches and declined calls, so that the evaluation sees what the server saw", async () => {
  const project = await newProject();
  const { ok: _, ...unjudged } = FAILING;
  const run = await project.start(
    ...Array(5).fill({ ...FAILING, status: "declined" }),
    ...Array(5).fill({ ...unjudged, exitCode: 2, batch: "one" }),
  );
  await owner.call("PUT", `runs/${run.id}/stuck`);
  const folder = mkdtempSync(join(tmpdir(), "loopwatch-marks-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "runs.jsonl"), (await owner.get(`marks/export?project=${project.name}`)).text);
  const [exported] = readCorpus(folder);
  expect(exported.steps.at(-1)).toMatchObject({ error: true, batch: "one" });
  expect([run.state, judge(exported).alarmAt]).toEqual(["working", null]);
});

test("a dismissal as release 0.1.0 stored it counts, and can be undone", async () => {
  const project = await newProject();
  const run = await project.start(...LOOP);
  const { reason } = alarmOf(run);
  await owner.post(dismissal(run));
  const cause = "1x9k2f";
  await server.ctx.db.update(dismissals).set({ cause }).where(eq(dismissals.runId, run.id));
  await server.ctx.db
    .update(runLog)
    .set({ body: { type: "finding.dismissed", reason, cause } })
    .where(and(eq(runLog.runId, run.id), eq(runLog.type, "finding.dismissed")));
  await rebuild(run);
  expect((await project.alarms()).kinds).toEqual([{ reason, raised: 1, right: 0, wrong: 1 }]);
  expect((await owner.delete(dismissal(run))).body.dismissed).toBe(false);
  expect((await project.send(run.key, FAILING)).state).toBe("stuck");
  expect((await project.alarms()).kinds).toEqual([{ reason, raised: 1, right: 0, wrong: 0 }]);
});

test("a kind that is turned down is a warning, in open findings too, and in that project alone", async () => {
  const [project, other] = [await newProject(), await newProject()];
  const [before, elsewhere] = [await project.start(...LOOP), await other.start(...LOOP)];
  const { id, reason } = alarmOf(before);
  expect((await project.set({ warnOnly: [reason], pauseWhenStuck: true })).body.warnOnly).toEqual([reason]);
  const after = await project.start(...LOOP);
  const warning = { level: "warning", turnedDown: true };
  expect(alarmOf(await project.read(before))).toMatchObject({ id, ...warning });
  expect(alarmOf(after)).toMatchObject(warning);
  expect([(await project.read(before)).state, after.state]).toEqual(["working", "working"]);
  expect((await other.read(elsewhere)).state).toBe("stuck");
  expect((await project.alarms()).kinds).toMatchObject([{ reason, raised: 2 }]);

  await project.set({ warnOnly: [] });
  expect((await project.read(after)).state).toBe("stuck");
  const pauses = async (run) => (await project.directives(run)).length;
  expect([await pauses(after), await pauses(await project.start(...LOOP))]).toEqual([0, 1]);
  const noticed = async (run) => (await server.ctx.db.select().from(outbox).where(eq(outbox.runId, run.id))).length;
  expect([await noticed(after), await noticed(elsewhere)]).toEqual([0, 1]);
  for (const refused of ["over_limit", "nonsense"])
    expect((await project.set({ warnOnly: [refused] })).status).toBe(422);
});
