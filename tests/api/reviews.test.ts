import { expect, test } from "vitest";
import { sha256 } from "@/lib/text/hash";
import { uniqueKey } from "../support/api";
import { serverForFile } from "../support/in-process/server";
import { diffOf } from "../support/snapshots";

const server = await serverForFile();
const { api } = server;

const snapshot = (tree, files = [{ path: "src/tax.ts", added: 3, removed: 1 }]) => ({
  type: "snapshot",
  tree,
  base: "t0",
  files,
});
const IDLE = { type: "run.idle", reason: "unexplained" };
const FINISH = { type: "run.finished", outcome: "succeeded" };
const STEP = { type: "tool.finished", tool: "Bash", input: { command: "ls" } };
const UNATTENDED = { type: "run.started", unattended: true };

async function send(key, ...events) {
  for (const event of events) {
    server.pass(1000);
    await api.send(key, event);
  }
  return api.run(key);
}
const runOf = (...events) => send(uniqueKey(), ...events);
const review = (run, body) => api.owner.post(`runs/${run.id}/review`, body);
const queued = async ({ key }) => (await api.agent.get(`directives?run=${key}`)).body.items;

test.each([
  ["an unattended run that finished", "ready", [UNATTENDED, snapshot("t1"), FINISH]],
  ["an unattended run that ended its turn", "ready", [UNATTENDED, snapshot("t1"), IDLE]],
  ["a snapshot that follows the finish", "ready", [UNATTENDED, FINISH, snapshot("t1")]],
  ["a turn that nobody watched", "ready", [snapshot("t1"), { ...IDLE, review: true }, FINISH]],
  ["work that is not code", "ready", [{ type: "run.started", review: true }, FINISH]],
  ["a snapshot that is only a tree", "ready", [UNATTENDED, { type: "snapshot", tree: "t1" }, FINISH]],
  ["a tree that is its base", "none", [UNATTENDED, { type: "snapshot", tree: "t0", base: "t0" }, FINISH]],
  ["a run at the desk", "none", [{ type: "run.started" }, snapshot("t1"), IDLE]],
  ["a run that changed nothing", "none", [UNATTENDED, snapshot("t0", []), FINISH]],
  ["a run that still works", "none", [UNATTENDED, snapshot("t1"), STEP]],
  ["a run that is rate limited", "none", [UNATTENDED, snapshot("t1"), { ...IDLE, reason: "rate_limited" }]],
  ["a run taken up at the desk", "none", [snapshot("t1"), { ...IDLE, review: true }, STEP, snapshot("t2"), IDLE]],
  ["an import", "none", [UNATTENDED, snapshot("t1"), FINISH].map((event) => ({ ...event, source: "import" }))],
])("%s is %s", async (_, status, events) => {
  const run = await runOf(...events);
  expect(run.review.status).toBe(status);
  if (status === "ready") expect(run.state).not.toBe("stuck");
});

test("work that ends while its host is away is ready, and stops waiting after a week", async () => {
  const host = uniqueKey("laptop");
  await api.agent.post("host", { name: host, away: true });
  const run = await runOf({ type: "run.started", host }, snapshot("t1"), IDLE);
  expect(run).toMatchObject({ review: { status: "ready", tree: "t1" }, changes: { files: 1, added: 3, removed: 1 } });
  await api.agent.post("host", { name: host, away: false });
  expect((await send(run.key, FINISH)).review.status).toBe("ready");
  server.pass(7 * 24 * 3_600_000);
  expect((await api.run(run.key)).review.status).toBe("none");
  expect((await review(run, { outcome: "accepted", tree: "t1" })).body.review.status).toBe("accepted");
});

test("Accept needs the latest tree, is audited, and ends the agent's wait", async () => {
  const run = await runOf(UNATTENDED, snapshot("t1"), snapshot("t2"), IDLE);
  const waiting = api.agent.get(`review?run=${run.key}&wait=55`);
  expect((await review(run, { outcome: "accepted" })).status).toBe(422);
  expect((await review(run, { outcome: "accepted", tree: "t1" })).body.code).toBe("stale_review");
  expect((await api.agent.post(`runs/${run.id}/review`, { outcome: "accepted", tree: "t2" })).status).toBe(403);
  const accepted = await review(run, { outcome: "accepted", tree: "t2" });
  expect(accepted.body.review).toMatchObject({ status: "accepted", tree: "t2", by: expect.any(String) });
  expect((await waiting).body.status).toBe("accepted");
  const { items } = (await api.owner.get(`audit?action=review&runId=${run.id}`)).body;
  expect(items).toMatchObject([{ action: "review.accepted", detail: { tree: "t2" } }]);
  expect((await send(run.key, STEP, IDLE)).review.status).toBe("accepted");
  expect((await send(run.key, STEP, snapshot("t3"), IDLE)).review.status).toBe("ready");
});

test("of two reviews of one tree one wins, and repeating it changes nothing", async () => {
  const run = await runOf(UNATTENDED, snapshot("t1"), FINISH);
  const bodies = [
    { outcome: "sent_back", tree: "t1", note: "One" },
    { outcome: "sent_back", tree: "t1", note: "Two" },
  ];
  const statuses = (await Promise.all(bodies.map((body) => review(run, body)))).map(({ status }) => status);
  expect(statuses.toSorted()).toEqual([200, 409]);
  expect((await review(run, bodies[statuses.indexOf(200)])).status).toBe(200);
  expect((await review(run, { outcome: "accepted", tree: "t1" })).body.code).toBe("already_reviewed");
  expect(await queued(run)).toHaveLength(1);
});

test("what is sent back outlasts the run's end, has three receipts, and leads to a second round", async () => {
  const run = await runOf(UNATTENDED, snapshot("t1"), IDLE);
  expect((await review(run, { outcome: "sent_back", tree: "t1" })).status).toBe(422);
  const comments = [{ path: "src/tax.ts", line: 9, quote: "round(l)", text: "Round once." }];
  await review(run, { outcome: "sent_back", tree: "t1", note: "Nearly.", comments });
  expect((await send(run.key, FINISH)).review).toMatchObject({ status: "sent_back", note: "Nearly." });
  const [steer] = await queued(run);
  expect(steer).toMatchObject({ kind: "steer", review: true });
  expect(steer.text).toContain("Nearly.\n\nsrc/tax.ts:9\n> round(l)\nRound once.");

  const delivered = (await send(run.key, { type: "receipt", of: steer.id })).review;
  expect([Boolean(delivered.deliveredAt), delivered.resumedAt]).toEqual([true, undefined]);
  expect((await send(run.key, STEP)).review).toMatchObject({ status: "sent_back", resumedAt: expect.any(String) });
  // The agent disagrees, and changes nothing.
  expect((await send(run.key, IDLE)).review).toMatchObject({ status: "ready", tree: "t1" });
  expect((await review(run, { outcome: "accepted", tree: "t1" })).status).toBe(200);
});

test("work that is not code is reviewed without a tree, and a run with nothing to show is not", async () => {
  const run = await runOf({ type: "run.started", review: true }, FINISH);
  expect((await review(run, { outcome: "accepted" })).body.review).toMatchObject({ status: "accepted", tree: null });
  expect((await send(run.key, STEP, FINISH)).review.status).toBe("ready");
  expect((await review(await runOf(FINISH), { outcome: "accepted" })).body.code).toBe("nothing_to_review");
});

test("Insights counts reviews by model, with the time that the work waited", async () => {
  const model = uniqueKey("model");
  const run = await runOf({ ...UNATTENDED, model }, snapshot("t1"), IDLE);
  server.pass(60_000);
  await review(run, { outcome: "sent_back", tree: "t1", note: "Again." });
  await send(run.key, STEP, snapshot("t2"), IDLE);
  server.pass(180_000);
  await review(run, { outcome: "accepted", tree: "t2" });
  const { reviews } = (await api.owner.get("insights")).body;
  expect(reviews).toContainEqual({ model, accepted: 1, sentBack: 1, medianWaitMs: expect.closeTo(120_000, -3) });
});

test.each(["before", "after"])(
  "a snapshot with no list of files is counted from a patch that comes %s it",
  async (when) => {
    const patch = diffOf("a.ts", "1\n", `${when}\n2\n`);
    const unlisted = (tree) => ({ type: "snapshot", tree, patch: sha256(patch) });
    if (when === "before") await api.attach(patch);
    const { key } = await runOf(UNATTENDED, unlisted("t1"));
    await api.attach(patch);
    const run = await send(key, unlisted("t2"), FINISH);
    expect(run).toMatchObject({ changes: { tree: "t2", files: 1, added: 2, removed: 1 }, review: { status: "ready" } });
  },
);

test("work with no snapshot that has gone on since it was seen is stale", async () => {
  const first = await runOf({ type: "run.started", review: true }, IDLE);
  const second = await send(first.key, STEP, IDLE);
  const accept = ({ review: { at } }) => review(first, { outcome: "accepted", readyAt: at });
  expect((await accept(first)).body.code).toBe("stale_review");
  expect((await accept(second)).status).toBe(200);
});
