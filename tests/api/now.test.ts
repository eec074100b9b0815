import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { runs } from "@/db/schema/runs";
import { rowOf } from "@/lib/present/run-row";
import { headline } from "@/lib/present/triage";
import { readNow } from "@/lib/server/screens/now";
import { readRequestScreen } from "@/lib/server/screens/request";
import { ownerContext } from "../support/in-process/owner-context";
import { serverForFile } from "../support/in-process/server";
import { addPerson, addProject } from "../support/people";

const server = await serverForFile();
const ctx = await ownerContext(server);

async function aProject() {
  const own = await addProject(server.url);
  async function send(key, ...events) {
    for (const event of events) {
      server.pass(1000);
      await own.send(key, event);
    }
    server.pass(1000);
    return own.run(key);
  }
  return { ...own, send, now: () => readNow(ctx, { project: own.project }) };
}

const headlineOf = ({ counts, pendingCount }) =>
  headline({ ...counts, pending: pendingCount, ready: 0, lapses: 0 }).replaceAll("\u00a0", " ");

const bash = (command: string, more = {}) => ({ action: { tool: "Bash", input: { command, ...more } } });
const pushOf = (id: string) => ({ ...bash("git push"), push: { commits: [{ id, subject: "Fix" }] } });
const issue = (description: string) => ({ action: { tool: "create_issue", input: { title: "Bug", description } } });
const secret = bash(`deploy --token ghp_${"a1B2".repeat(9)}`);

test.each([
  ["descriptions differ", 1, bash("npm ci", { description: "Install" }), bash("npm ci", { description: "Set up" })],
  ["the pushes' previews agree", 1, pushOf("aaa"), pushOf("aaa")],
  ["the pushes' previews differ", 2, pushOf("aaa"), pushOf("bbb")],
  ["the pushes have no preview", 2, bash("git push"), bash("git push")],
  ["another field differs", 2, bash("npm ci"), bash("npm ci", { dangerouslyDisableSandbox: true })],
  ["the description is the action", 2, issue("One"), issue("Two")],
  ["a secret is masked", 2, secret, secret],
  ["only the titles say what is asked", 2, { action: { tool: "deploy" } }, { action: { tool: "deploy" } }],
  ["a tool's titles differ", 2, { ...issue("One"), title: "In public" }, { ...issue("One"), title: "In private" }],
  ["a tool's contexts differ", 2, { ...issue("One"), context: "A typo" }, { ...issue("One"), context: "A leak" }],
  ["a tool's words agree", 1, issue("One"), issue("One")],
  ["one is for the terminal", 2, bash("ls"), { ...bash("ls"), terminalOnly: true }],
])("where %s, two requests are %i cards", async (_, cards, one, other) => {
  const own = await aProject();
  await own.ask("one", one);
  await own.ask("other", other);
  expect((await own.now()).cards).toHaveLength(cards);
});

test("what expires soonest comes first, on Now and from one request to the next", async () => {
  const own = await aProject();
  const never = await own.ask("a", { title: "Never" });
  await own.ask("b", { title: "Note", blocking: false, expiresInSeconds: 60 });
  await own.ask("c", { title: "Later", expiresInSeconds: 3600 });
  const soon = await own.ask("c", { title: "Soon", expiresInSeconds: 600 });
  expect((await own.now()).cards.map(([{ request }]) => request.title)).toEqual(["Soon", "Later", "Never", "Note"]);
  expect((await readRequestScreen(ctx, never.id, own.project))?.nextId).toBe(soon.id);
});

test("reviewed work has one place: ready, then sent back until its agent has it, or at rest", async () => {
  const own = await aProject();
  const work = (key: string, end: object) =>
    own.send(
      key,
      { type: "run.started", unattended: true },
      { type: "usage", costUsd: 2 },
      { type: "snapshot", tree: "t1", base: "t0", files: [{ path: "a.ts", added: 3 }] },
      { type: "verdict", ok: true, tree: "t1", checks: [{ name: "tests", ok: true, passed: 214 }] },
      { type: "message", text: "## Summary\n\nDone! Tax is **rounded** once. More." },
      end,
    );
  const idle = await work("idle", { type: "run.idle", reason: "needs_person" });
  const done = await work("done", { type: "run.finished", outcome: "succeeded" });
  await own.send(
    "child",
    { type: "run.started", parent: "done" },
    { type: "usage", costUsd: 1 },
    { type: "run.finished", outcome: "succeeded" },
  );
  async function places() {
    const lists = Object.entries((await own.now()).sorted).filter(([, list]) => list.length > 0);
    return Object.fromEntries(lists.map(([name, list]) => [name, list.map((one) => (one.run ?? one).key)]));
  }
  expect(await places()).toEqual({ ready: ["idle", "done"] });
  expect(await own.now()).toMatchObject({ readyCount: 2, totals: { runs: 2, cost: { usd: 5, partial: false } } });
  expect(rowOf(done)).toMatchObject({
    sentence: "Tax is rounded once.",
    status: { label: "Verified", text: "214 tests" },
  });

  await own.owner.post(`runs/${idle.id}/review`, { outcome: "accepted", tree: "t1" });
  await own.owner.post(`runs/${done.id}/review`, { outcome: "sent_back", tree: "t1", note: "Add a test" });
  expect(await places()).toEqual({ sentBack: ["done"], resting: ["idle"] });
  expect(rowOf(await own.run("idle")).status).toMatchObject({ label: "Accepted" });
  server.pass(3 * 24 * 3_600_000);
  expect(await places()).toMatchObject({ sentBack: ["done"] });
  const [directive] = (await own.agent.get("directives?run=done")).body.items;
  await own.send("done", { type: "receipt", of: directive.id });
  expect((await places()).sentBack).toBeUndefined();
});

test("a reviewer's title is audited and searchable, and outlasts later events and a rebuild", async () => {
  const own = await aProject();
  const stock = { type: "run.started", title: "Implement the following plan:" };
  const { id, title } = await own.send("run", { ...stock, goal: `${stock.title}\n\n# Plan: Add tax` });
  expect(title).toBe("Add tax");
  const rename = (caller, title: string) => caller.call("PATCH", `runs/${id}`, { title });
  const viewer = await addPerson(server.url, "viewer");
  for (const caller of [own.agent, viewer.caller]) expect((await rename(caller, "Mine")).status).toBe(403);
  expect((await rename(own.owner, " ")).body.detail).toContain("blank");
  expect((await rename(own.owner, " Zanzibar\ntotals ")).body.title).toBe("Zanzibar totals");

  await own.send("run", { type: "run.started", title: "Another" });
  await server.ctx.db.update(runs).set({ foldVersion: 0, summaryVersion: 0 }).where(eq(runs.id, id));
  await server.sweep();
  const found = (await own.owner.get(`runs?project=${own.project}&q=zanzibar`)).body.items;
  expect(found).toMatchObject([{ id, title: "Zanzibar totals" }]);
  expect((await own.owner.get("audit/export")).text).toMatch(/run\.renamed.*Add tax.*Zanzibar totals/);
});

test("runs that do not fit are counted, and resting ones do not crowd out one that needs a reply", async () => {
  const own = await aProject();
  const started = { type: "run.started" };
  const many = async (name: string, ...events: object[]) => {
    const all = Array.from({ length: 63 }, (_, at) => events.map((event) => ({ ...event, run: `${name}-${at}` })));
    server.pass(1000);
    expect((await own.agent.post("events", all.flat())).body.rejected).toEqual([]);
  };
  await own.send("asks", started, { type: "run.idle", reason: "needs_person" });
  await own.send("parent", started);
  await many("rests", started, { type: "run.idle", reason: "rate_limited" });
  await many("works", started);
  await own.send("child", { ...started, parent: "parent" });
  const { counts, sorted, capped } = await own.now();
  expect(sorted.stopped).toMatchObject([{ run: { key: "asks" } }]);
  expect(counts).toEqual({ working: 64, asking: 1, paused: 0, stuck: 0, sentBack: 0, undelivered: 0, failed: 0 });
  expect(capped).toBe(true);
});

test("working runs that do not all fit keep their rows while others report, and families stay whole", async () => {
  const own = await aProject();
  const keys = Array.from({ length: 70 }, (_, at) => `alone-${at}`);
  await own.agent.post(
    "events",
    keys.map((run) => ({ run, type: "run.started" })),
  );
  await own.send("parent", { type: "run.started" }, { type: "run.idle", reason: "rate_limited" });
  await own.send("child", { type: "run.started", parent: "parent" });
  const rows = async () => (await own.now()).sorted.working.map(({ run, children }) => [run.key, children]);
  const before = await rows();
  expect(before).toHaveLength(21);
  expect(before.at(-1)).toEqual(["parent", 1]);
  await own.send(
    keys.find((key) => !before.flat().includes(key)),
    { type: "message", text: "Still here" },
  );
  expect(await rows()).toEqual(before);
});

test("the headline calls only requests waiting, as the badge does", async () => {
  const own = await aProject();
  await own.send("asks", { type: "run.started" }, { type: "run.idle", reason: "needs_person" });
  const { id } = await own.send("paused", { type: "run.started" });
  const pause = await own.owner.post(`runs/${id}/directives`, { kind: "pause" });
  await own.send("paused", { type: "receipt", of: pause.body.id });
  await own.ask("waits");
  expect(headlineOf(await own.now())).toBe("1 waiting, 1 needs a reply, 1 paused");
});

test("the headline counts the runs that have failed since the last visit", async () => {
  const own = await aProject();
  const since = async (lastVisit?: number) => headlineOf(await readNow(ctx, { project: own.project, lastVisit }));
  await own.send("evening", { type: "run.finished", outcome: "failed" });
  const bedtime = ctx.clock.now();
  for (const outcome of ["failed", "gave_up", "cancelled", "succeeded"]) {
    await own.send(outcome, { type: "run.finished", outcome });
  }
  await own.send("attempt", { type: "run.started", parent: "succeeded" }, { type: "run.finished", outcome: "failed" });
  expect(await since(bedtime)).toBe("2 failed");
  expect(await since(undefined)).toBe("3 failed");
  expect(await since(ctx.clock.now())).toBe("Nothing needs you");
});

test("time spent looping is not work", async () => {
  const own = await aProject();
  const fails = {
    type: "tool.finished",
    tool: "Bash",
    input: { command: "make" },
    ok: false,
    output: "Error: no rule",
  };
  const end = { type: "run.finished", outcome: "failed" };
  const { time } = await own.send("run", { type: "run.started" }, ...Array(12).fill(fails), end);
  expect(time.loopingMs).toBeGreaterThan(0);
  expect((await own.now()).totals.workMs).toBe(time.workingMs);
});

test("a run that lacks its decision is not also working, unless it goes on without it", async () => {
  const own = await aProject();
  await own.send("run", { type: "run.started", title: "Add tax" });
  await own.decide((await own.ask("run")).id);
  server.pass(30_000);
  const screen = await own.now();
  expect(screen).toMatchObject({ undelivered: [{ runTitle: "Add tax" }], sorted: { working: [], resting: [] } });
  expect(headlineOf(screen)).toBe("1 not delivered");
  await own.send("run", { type: "message", text: "Going on without it." });
  expect((await own.now()).sorted.working).toHaveLength(1);
});

test("of many finished runs, Now lists the latest, those that failed, and all that have ended since the last visit", async () => {
  const own = await aProject();
  const finishMany = async (name, length, outcome = "succeeded") => {
    server.pass(1000);
    const ends = Array.from({ length }, (_, at) => ({ run: `${name}-${at}`, type: "run.finished", outcome }));
    expect((await own.agent.post("events", ends)).body.rejected).toEqual([]);
    server.pass(1000);
  };
  await finishMany("failed", 1, "gave_up");
  await finishMany("evening", 10);
  const lastVisit = ctx.clock.now();
  await finishMany("night", 30);

  const { sorted, capped, moreAreFresh } = await readNow(ctx, { project: own.project, lastVisit });
  expect(sorted.resting.map(({ key }) => key.split("-")[0])).toEqual([...Array(30).fill("night"), "failed"]);
  expect({ capped, moreAreFresh }).toEqual({ capped: true, moreAreFresh: false });
  const later = await own.now();
  expect(later.sorted.resting).toHaveLength(21);
  expect(later.totals.runs).toBe(41);

  await finishMany("dawn", 31);
  expect((await readNow(ctx, { project: own.project, lastVisit })).moreAreFresh).toBe(true);
  expect(headlineOf(await readNow(ctx, { project: own.project }))).toBe("1 failed");
});

test("runs that are ready for review take no place of a finished one, and are not said to be left out", async () => {
  const own = await aProject();
  await own.send("failed", { type: "run.finished", outcome: "failed" });
  const work = [
    { type: "run.started", unattended: true },
    { type: "snapshot", tree: "t1", base: "t0", files: [{ path: "a.ts", added: 3 }] },
    { type: "run.finished", outcome: "succeeded" },
  ];
  const events = Array.from({ length: 25 }, (_, at) => work.map((event) => ({ run: `ready-${at}`, ...event })));
  expect((await own.agent.post("events", events.flat())).body.rejected).toEqual([]);

  const { sorted, capped } = await own.now();
  expect(sorted.ready).toHaveLength(25);
  expect(sorted.resting.map(({ key }) => key)).toEqual(["failed"]);
  expect(capped).toBe(false);
});

test("the totals of a few dozen runs are current, however slowly they were read", async () => {
  const own = await aProject();
  const ends = Array.from({ length: 30 }, (_, at) => ({ run: `run-${at}`, type: "run.finished", outcome: "failed" }));
  expect((await own.agent.post("events", ends)).body.rejected).toEqual([]);
  let elapsed = 0;
  const slow = { ...ctx, clock: { ...ctx.clock, monotonic: () => (elapsed += 100) } };
  const counted = async () => (await readNow(slow, { project: own.project })).totals.runs;

  expect(await counted()).toBe(30);
  await own.send("last", { type: "run.finished", outcome: "failed" });
  expect(await counted()).toBe(31);
});
