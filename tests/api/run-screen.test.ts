import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { describe, expect, test } from "vitest";
import { Decisions } from "@/components/run/record";
import { RunRow } from "@/components/run/run-row";
import { proofOf } from "@/lib/present/proof";
import { concernsOf } from "@/lib/present/review";
import { readFamily } from "@/lib/server/screens/family";
import { readRunDecisions, readRunFrame, readSummary } from "@/lib/server/screens/run";
import { readTimeline } from "@/lib/server/screens/timeline";
import { uniqueKey } from "../support/api";
import { ownerContext } from "../support/in-process/owner-context";
import { serverForFile } from "../support/in-process/server";
import { addProject } from "../support/people";

const server = await serverForFile();
const { api } = server;
const ctx = await ownerContext(server);

const HOUR = 3_600_000;
const imported = (event: object) => ({ source: "import", at: server.now() - 48 * HOUR, ...event });
const html = (component, props) => renderToStaticMarkup(createElement(component, props));
const keysOf = async (query: string) => (await api.owner.get(`runs?${query}`)).body.items.map(({ key }) => key);
async function timelineOf(key: string) {
  const { repeats } = await readTimeline(ctx, await api.run(key), { show: "all" });
  return repeats.flatMap(({ items }) => items);
}

describe("a call with no result", () => {
  const start = { type: "tool.started", call: "c1", tool: "Bash", input: { command: "npm test" } };
  const result = { type: "tool.finished", tool: "Bash" };
  const ended = "Started `npm test`, which ended with no result";
  test.each([
    ["in a live run", [start], ["Started `npm test`, with no result yet"], 1],
    ["at the end of a transcript", [imported(start)], [ended], 0],
    ["in a transcript whose session goes on", [imported(start), { type: "heartbeat" }], [ended], 0],
    ["at a finish", [start, { type: "run.finished", outcome: "failed" }], ["Finished: failed", ended], 0],
    ["at a new turn", [start, { type: "message", role: "user", text: "Stop" }], ["The user said", ended], 0],
    ["until it has one", [start, { ...result, call: "c1" }], ["Ran `npm test`"], 0],
    ["until one comes that names no call", [start, { ...result, input: start.input }], ["Ran `npm test`"], 0],
  ])("is listed %s", async (_name, events, titles, running) => {
    const key = uniqueKey();
    await api.send(key, ...events);
    expect((await timelineOf(key)).map(({ title }) => title)).toEqual(titles);
    expect((await api.run(key)).openTools).toHaveLength(running);
  });
});

test("a file without times gives no date and no hours, until its run reports times of its own", async () => {
  const own = await addProject(server.url);
  const undated = (hours: number, type: string) =>
    imported({ type, text: "…", undated: true, at: server.now() - hours * HOUR });
  await own.send("old", undated(30, "run.started"), undated(20, "message"));
  const run = await own.run("old");
  expect(run).toMatchObject({ undated: true, time: { totalMs: 0 } });
  expect(html(RunRow, { run, now: server.now(), withDate: true })).toMatch(/^(?!.*<time).*undated/);
  expect((await readTimeline(ctx, run, { show: "messages" })).repeats).toMatchObject([{ items: [{ at: null }] }]);
  expect((await api.owner.get(`runs/${run.id}/report`)).text).not.toContain("UTC");
  expect((await api.owner.get(`runs.csv?project=${own.project}`)).text).not.toContain(run.startedAt);
  expect((await api.owner.get(`insights?project=${own.project}`)).body.time).toBeNull();
  expect(await keysOf(`project=${own.project}&from=2020-01-01`)).toEqual([]);

  await own.send("old", { type: "message", role: "user", text: "Go on" });
  const resumed = await own.run("old");
  expect(resumed).toMatchObject({ undated: false, startedAt: resumed.lastEventAt, time: { totalMs: 0 } });
  const atRest = { ...resumed, state: "idle" };
  expect(html(RunRow, { run: atRest, now: server.now(), withDate: true })).toContain(resumed.lastEventAt);
});

test("a parent that is only named is in no list and is not linked to, until it reports", async () => {
  const own = await addProject(server.url);
  const edit = { type: "tool.finished", tool: "Edit", input: { file_path: "a.ts" }, ok: true };
  await own.send("child", imported({ type: "run.started", parent: "session" }), imported(edit));
  await own.ask("asker", { blocking: false });
  const parentShown = async () => (await readRunFrame(ctx, await own.run("child"))).parent?.key;
  expect((await keysOf(`project=${own.project}`)).sort()).toEqual(["asker", "child"]);
  expect(await parentShown()).toBeUndefined();
  await own.send("session", imported({ type: "run.started" }));
  expect(await keysOf(`project=${own.project}`)).toContain("session");
  expect(await parentShown()).toBe("session");
});

test("of 25 children those in trouble come first, and History lists them all", async () => {
  const parent = uniqueKey();
  const [{ id }] = (await api.send(parent, { type: "run.started" })).runs;
  const children = Array.from({ length: 25 }, (_, n) => [
    { run: `${parent}-${n}`, type: "run.started", parent, at: server.now() - HOUR + n },
    {
      run: `${parent}-${n}`,
      type: "run.finished",
      outcome: n === 0 ? "failed" : "succeeded",
      at: server.now() - HOUR + n,
    },
  ]);
  await api.send(parent, ...children.flat().slice(0, -1));
  await api.ask(`${parent}-24`);
  const { members, total } = await readFamily(ctx, id, 20);
  expect([total, ...members.slice(0, 2).map(({ run }) => run.key)]).toEqual([25, `${parent}-24`, `${parent}-0`]);
  expect(await keysOf(`ancestorId=${id}`)).toHaveLength(25);
});

test("an approval's edit shows in its closed row of Decisions, and in the timeline", async () => {
  const key = uniqueKey();
  const { id, runId } = await api.ask(key, {
    editable: true,
    action: { tool: "Bash", input: { command: "deploy production" } },
  });
  await api.decide(id, { outcome: "approved", input: { command: "deploy staging" } });
  const { decisions } = await readRunDecisions(ctx, await api.run(key));
  expect(html(Decisions, { runId, decisions, more: false })).toMatch(
    /staging.*<\/summary>.*What they approved.*staging.*before their edit.*production/s,
  );
  expect((await timelineOf(key))[0].note).toBe("deploy staging");
});

const snapshot = (tree: string) => ({ type: "snapshot", tree, files: [{ path: "a.ts", added: 3, removed: 1 }] });
const verdict = (more: object, failed = 0) => ({
  type: "verdict",
  ok: failed === 0,
  checks: [{ name: "tests", passed: 5, failed }],
  ...more,
});
const ownRun = {
  type: "tool.finished",
  tool: "Bash",
  input: { command: "pytest" },
  output: "=== 5 passed in 0.1s ===",
  ok: true,
};

test.each([
  ["Checked by Loopwatch on these very files", "good", [verdict({ judge: "loopwatch", tree: "one" })]],
  ["Checked by Loopwatch on these very files", "bad", [verdict({ judge: "loopwatch", tree: "one" }, 2)]],
  [
    "Checked by Loopwatch before the latest changes",
    "muted",
    [verdict({ judge: "loopwatch", tree: "one" }), snapshot("two")],
  ],
  ["Checked by ci on these very files", "good", [verdict({ judge: "ci", tree: "one" })]],
  ["Checked on these very files", "good", [verdict({ tree: "one" })]],
  ["Checked only by the agent", "muted", [ownRun]],
])("the proof reads “%s”, and is %s", async (title, tone, events) => {
  const key = uniqueKey();
  await api.send(key, snapshot("one"), ...events, { type: "run.finished", outcome: "unknown" });
  const run = await api.run(key);
  expect(proofOf(run, (await readSummary(ctx, run)).verdicts)).toMatchObject({ title, checks: [{ tone }] });
  const concerns = concernsOf(run, (await readRunFrame(ctx, run)).verdict);
  expect(concerns).toEqual(tone === "bad" ? [expect.stringContaining("Its checks do not pass")] : []);
});

test("a run has only the tabs that it can fill, and its place in the queue keeps to the project filter", async () => {
  const [own, other] = [await addProject(server.url), await addProject(server.url)];
  const ended = [
    { type: "run.started", review: true },
    { type: "run.finished", outcome: "succeeded" },
  ];
  await own.send("quiet", { type: "run.started" });
  await own.send("first", snapshot("one"), verdict({ tree: "one" }), ...ended);
  await server.pass(1000);
  await other.send("between", ...ended);
  await server.pass(1000);
  await own.send("second", ...ended);
  const frameOf = async (key: string, filter?: string) => readRunFrame(ctx, await own.run(key), filter);
  expect(await frameOf("quiet")).toMatchObject({ tabs: ["summary"], isReviewable: false });
  expect(await frameOf("second", own.project)).toMatchObject({
    tabs: ["summary", "activity"],
    isReviewable: true,
    queue: { position: 2, total: 2, nextId: (await own.run("first")).id },
  });
  expect(await frameOf("first")).toMatchObject({
    tabs: ["summary", "changes", "checks", "activity"],
    queue: { nextId: (await other.run("between")).id },
  });
});

test("the agent's last words come whole, with the evidence of that turn alone", async () => {
  const key = uniqueKey();
  const text = "Done. ".repeat(1000);
  const withLink = (label: string) => ({ ...ownRun, evidence: [{ label }] });
  const prompt = { type: "message", role: "user", text: "Go on" };
  await api.send(key, withLink("old"), prompt, withLink("new"), { type: "message", text }, withLink("new"));
  expect((await readSummary(ctx, await api.run(key))).words).toEqual({ text, evidence: [{ label: "new" }] });
});

test("snapshots, items, check runs and reviews are sentences, in Activity and in the report", async () => {
  const key = uniqueKey();
  const { runs } = await api.send(
    key,
    { type: "run.started", folder: "/home/ada/shop" },
    { type: "item", item: "1", state: "todo", title: "Round once" },
    {
      type: "tool.finished",
      tool: "Edit",
      input: { file_path: "/home/ada/shop/a.ts" },
      output: { saved: { lines: 3 } },
    },
    { type: "item", item: "1", state: "blocked", note: "No ticket" },
    snapshot("one"),
    { type: "checks.started", names: ["tests"] },
  );
  const comments = [{ path: "a.ts", line: 2, text: "Keep this" }];
  await server.pass(1000);
  await api.owner.post(`runs/${runs[0].id}/review`, { outcome: "sent_back", tree: "one", comments });
  expect(await timelineOf(key)).toMatchObject([
    { title: expect.stringMatching(/ sent the work back, with 1 comment$/), note: "a.ts:2: Keep this" },
    { title: "Started `tests`" },
    { title: "1 file changed so far, +3 −1", note: "a.ts" },
    { title: "Blocked: Round once", note: "No ticket" },
    { title: "Edited `a.ts`", output: "saved › lines: 3" },
    { title: "To do: Round once" },
  ]);
  expect((await api.owner.get(`runs/${runs[0].id}/report`)).text).toMatch(
    /- a\.ts, \+3 −1.*- Blocked: Round once \(No ticket\).*sent the work back.*- a\.ts:2: Keep this/s,
  );
});

test("Activity shows an agent's words without marks or the worktree's path, and with each glob whole", async () => {
  const key = uniqueKey();
  await api.send(
    key,
    { type: "run.started", folder: "/home/ann/shop" },
    { type: "tool.finished", tool: "Edit", input: { file_path: "a.ts" }, output: "Updated /home/ann/shop/a.ts" },
    { type: "message", text: "Ignored src/**/*.ts in /home/ann/shop/biome.json" },
    { type: "run.finished", outcome: "succeeded", summary: "## Summary\n\n**VAT** is in." },
  );
  expect((await timelineOf(key)).slice(0, 3)).toMatchObject([
    { note: "VAT is in." },
    { note: "Ignored src/**/*.ts in biome.json" },
    { output: "Updated a.ts" },
  ]);
});
