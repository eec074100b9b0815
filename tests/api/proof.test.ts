import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { patchOf } from "@/lib/core/testing/patches";
import { listClaims } from "@/lib/server/runs/claims";
import { uniqueKey } from "../support/api";
import { serverForFile } from "../support/in-process/server";

const server = await serverForFile();
const { api } = server;

async function send(key, ...events) {
  for (const event of events) {
    server.pass(1000);
    await api.send(key, event);
  }
  return api.run(key);
}
const runOf = (...events) => send(uniqueKey(), ...events);
const RED = { type: "verdict", ok: false, checks: [{ name: "tests", failing: ["tax.test.ts › rounds"] }] };
const green = (more = {}) => ({ type: "verdict", ok: true, checks: [{ name: "tests", ok: true }], ...more });
const FINISH = { type: "run.finished", outcome: "succeeded" };

function skipping(tree: string) {
  const { patch, files } = patchOf({
    "tax.test.ts": `-it("rounds", () => {\n+it.skip("rounds", () => {\n   ${uniqueKey()}`,
  });
  return {
    snapshot: { type: "snapshot", tree, files, patch: createHash("sha256").update(patch).digest("hex") },
    upload: async () => expect((await api.agent.post("attachments?name=changes.diff", patch)).status).toBe(201),
  };
}

test.each(["before", "after"])(
  "a skipped failing test withholds `verified` when the patch comes %s its snapshot",
  async (order) => {
    const { snapshot, upload } = skipping("t1");
    if (order === "before") await upload();
    const { key, verified } = await runOf(RED, snapshot, green({ tree: "t1" }), FINISH);
    expect(verified).toBe(false);
    if (order === "after") await upload();
    const run = await api.run(key);
    expect(run).toMatchObject({ verified: false, verification: "The checks passed, but they were weakened" });
    const quoted = [
      { kind: "removed", number: 10, text: 'it("rounds", () => {' },
      { kind: "added", number: 10, text: 'it.skip("rounds", () => {' },
    ];
    expect(run.findings).toMatchObject([
      { reason: "checks_weakened", open: true, lines: { path: "tax.test.ts", quoted } },
    ]);

    await api.owner.post(`findings/${run.findings[0].id}/dismiss`, {});
    expect((await api.run(key)).verified).toBe(true);
  },
);

test.each([
  ["is one finding, whose dismissal verifies the run", 2, ["checks_weakened"], true],
  ["does not excuse other tests that are gone", 1, ["checks_weakened", "tests_dropped"], false],
])("a skipped failing test is not fixed, and %s", async (_name, passed, reasons, verified) => {
  const { snapshot, upload } = skipping("t1");
  await upload();
  const red = { ...RED, checks: [{ ...RED.checks[0], passed: 2, failed: 1 }] };
  const run = await runOf(red, snapshot, green({ tree: "t1", checks: [{ name: "tests", passed, skipped: 1 }] }));
  expect(run).toMatchObject({ verified: false, findings: reasons.map((reason) => ({ reason, open: true })) });
  expect((await api.owner.get(`runs/${run.id}/verdicts`)).body.items[1].checks).toMatchObject([{ fixed: [] }]);

  await api.owner.post(`findings/${run.findings[0].id}/dismiss`, {});
  const trend = verified ? "passing" : "unknown";
  expect(await api.run(run.key)).toMatchObject({ verified, progress: { trend } });
});

test("it clears when it is undone", async () => {
  const { snapshot, upload } = skipping("t1");
  await upload();
  const mended = { type: "snapshot", tree: "t2", files: [{ path: "tax.ts" }] };
  const run = await runOf(RED, snapshot, mended, green({ tree: "t2" }));
  expect(run).toMatchObject({ verified: true, findings: [{ reason: "checks_weakened", open: false }] });
});

test("a harmless patch that comes late verifies the run, and the verdict that came before it", async () => {
  const { snapshot, upload } = skipping("t1");
  const other = { ...RED, checks: [{ name: "tests", failing: ["another"] }] };
  const { key, id, verification } = await runOf(other, snapshot, green({ tree: "t1" }));
  expect(verification).toContain("the diff has not arrived");
  await upload();
  expect(await api.run(key)).toMatchObject({ verified: true, findings: [] });
  expect((await api.owner.get(`runs/${id}/verdicts`)).body.items[1]).toMatchObject({ tree: "t1", verified: true });
});

test("checks whose verdict never comes stop showing as running", async () => {
  const { key, checkingSince } = await runOf({ type: "checks.started" });
  expect(checkingSince).toEqual(expect.any(String));
  server.pass(31 * 60_000);
  expect(await api.run(key)).not.toHaveProperty("checkingSince");
});

test("items are listed in order of first mention, each with the latest of its fields", async () => {
  const item = (item, state, more = {}) => ({ type: "item", item, state, ...more });
  const run = await runOf(
    ...["a", "b", "__proto__", "d"].map((key) => item(key, "todo", { title: `Do ${key}` })),
    item("b", "blocked", { note: "No key" }),
    item("a", "done"),
    item("d", "dropped"),
    item("__proto__", "doing"),
  );
  expect(run).toMatchObject({ plan: { done: 1, total: 3, blocked: 1 }, currentItem: "Do __proto__", verified: false });
  const first = (await api.owner.get(`runs/${run.id}/items?limit=2`)).body;
  expect(first.items).toMatchObject([
    { item: "a", state: "done", title: "Do a", note: null },
    { item: "b", state: "blocked", title: "Do b", note: "No key" },
  ]);
  expect((await api.owner.get(`runs/${run.id}/items?cursor=${first.next}`)).body.items).toHaveLength(2);
});

test("a minimum level judges old and new runs, and claims are listed with rejections first", async () => {
  const settings = (body) => api.owner.call("PATCH", "projects/default/settings", body);
  const levels = ["guessed", "checks", "proved"];
  const old = await runOf(green({ level: "guessed" }), FINISH);
  expect(old.verified).toBe(true);
  expect((await settings({ minimumLevel: "checks" })).body.errors).toMatchObject([{ field: "minimumLevel" }]);
  expect((await settings({ levels: ["a", "a"] })).body.errors).toMatchObject([{ field: "levels" }]);
  expect((await settings({ levels, minimumLevel: "checks" })).body).toMatchObject({ levels, minimumLevel: "checks" });
  await server.sweep();
  expect((await api.run(old.key)).verification).toBe(
    "The checks passed at level `guessed`, but this project needs `checks`",
  );

  const command = { checks: [{ name: "tests", ok: true, command: "npm test" }] };
  const verified = [];
  for (const more of [{}, { level: "vibes" }, { level: "checks" }, { level: "proved" }, command])
    verified.push((await runOf(green(more))).verified);
  expect(verified).toEqual([false, false, true, true, true]);

  const run = await runOf(
    { ...RED, subject: "a" },
    green({ subject: "a", level: "proved", judge: "lean" }),
    green({ subject: "b", level: "guessed" }),
    { ...RED, subject: "c" },
    green({ subject: "c", level: "proved", checks: [{ name: "other", ok: true }] }),
  );
  const claims = await listClaims(server.ctx, run.id);
  expect(claims).toMatchObject({ total: 3, rejected: 1, unproven: 1 });
  expect(claims.items).toMatchObject([
    { subject: "c", status: "rejected", stillFailing: ["tests"] },
    { subject: "b", status: "unproven" },
    { subject: "a", status: "passed", level: "proved", judge: "lean" },
  ]);

  await settings({ minimumLevel: null });
  await server.sweep();
  expect((await api.run(old.key)).verified).toBe(true);
  expect((await api.owner.get(`audit?action=run.finished&runId=${old.id}`)).body.items).toHaveLength(1);
});
