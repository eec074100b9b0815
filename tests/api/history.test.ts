import { sql } from "drizzle-orm";
import { describe, expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { serverForFile } from "../support/in-process/server";
import { GOOD_COMMIT, LATER_COMMIT, sendShippedRun, testsVerdict } from "../support/past-runs";
import { addProject } from "../support/people";

const server = await serverForFile();
const { api } = server;

describe("finding runs and decisions", async () => {
  const own = await addProject(server.url);
  await sendShippedRun(own, "shipped", server.now());
  await own.send(
    "old",
    { type: "run.started", at: "2024-03-01T10:00:00Z", title: "=cmd|' /C calc'!A0", harness: "x", commit: "99887766" },
    { type: "verdict", at: "2024-03-02T10:00:00Z", ok: true, checks: [{ name: "tests", passed: 0, failed: 0 }] },
    { type: "effect", at: "2024-03-02T11:00:00Z", summary: "Opened", url: "https://example.com/shop/pull/123" },
    { type: "run.finished", at: "2024-03-03T10:00:00Z", outcome: "gave_up" },
  );
  await own.decide((await own.ask("shipped", { title: "Drop the table?" })).id, { outcome: "rejected", note: "@no" });
  await own.agent.delete(`requests/${(await own.ask("shipped", { title: "Never mind" })).id}`);
  await own.ask("shipped", { title: "Still pending", blocking: false });
  const list = (path: string, query: object) =>
    api.owner.get(`${path}?${new URLSearchParams({ project: own.project, ...query })}`);

  test.each([
    [{}, ["shipped", "old"]],
    [{ q: "no session" }, ["shipped"]],
    [{ q: "schön" }, ["shipped"]],
    [{ q: "fix/login" }, ["shipped"]],
    [{ q: GOOD_COMMIT.slice(0, 7) }, ["shipped"]],
    [{ q: "99887766".padEnd(40, "a") }, ["old"]],
    [{ q: "https://example.com/shop/pull/12" }, ["shipped"]],
    [{ q: "https://example.com/shop/pull/1" }, []],
    [{ state: "finished" }, ["old"]],
    [{ outcome: "gave_up" }, ["old"]],
    [{ verified: "true" }, ["shipped"]],
    [{ verified: "false" }, ["old"]],
    [{ harness: "codex", model: "big-1", branch: "fix/login" }, ["shipped"]],
    [{ harness: "codex", outcome: "gave_up" }, []],
    [{ finding: "empty_pass" }, ["old"]],
    [{ from: "2024-03-02", to: "2024-03-02" }, ["old"]],
    [{ to: "2024-03-01" }, ["old"]],
    [{ to: "2024-03-01T10:59:00+01:00" }, []],
    [{ from: "2024-03-04" }, ["shipped"]],
  ])("runs by %j", async (query, keys) => {
    expect((await list("runs", query)).body.items.map(({ key }) => key)).toEqual(keys);
  });

  test.each([
    [{}, ["Never mind", "Drop the table?", "Push the fix?"]],
    [{ q: "git push" }, ["Push the fix?"]],
    [{ q: "SCHÖN" }, ["Push the fix?"]],
    [{ q: LATER_COMMIT.slice(0, 9) }, ["Push the fix?"]],
    [{ q: "drop push" }, []],
    [{ outcome: "rejected", by: "OWN" }, ["Drop the table?"]],
    [{ outcome: "withdrawn" }, ["Never mind"]],
    [{ by: "(.*" }, []],
    [{ to: "2024-01-01" }, []],
  ])("decisions by %j", async (query, titles) => {
    expect((await list("decisions", query)).body.items.map(({ title }) => title)).toEqual(titles);
  });

  test("decisions come a page at a time", async () => {
    const { next } = (await list("decisions", { limit: 2 })).body;
    expect((await list("decisions", { cursor: next })).body).toMatchObject({
      items: [{ title: "Push the fix?" }],
      next: null,
    });
  });

  test.each([{ from: "yesterday" }, { to: "2024-02-30" }, { from: "0000-01-01" }, { finding: "nope" }])(
    "%j is refused by name",
    async (query) => {
      const { status, body } = await list("runs", query);
      expect([status, body.detail]).toEqual([400, expect.stringContaining(Object.keys(query)[0])]);
    },
  );

  test("CSV follows the filters, and holds no formula", async () => {
    const runs = await list("runs.csv", { state: "finished" });
    expect(runs.headers.get("content-disposition")).toContain("loopwatch-runs.csv");
    expect(runs.text.trim().split("\r\n")).toEqual([
      expect.stringMatching(/^project,key,title,/),
      expect.stringContaining(`"old","'=cmd|' /C calc'!A0","finished","gave_up",false`),
    ]);
    expect((await list("decisions.csv", { outcome: "rejected" })).text).toContain(`"'@no"`);
  });
});

describe("searching in any script", async () => {
  const own = await addProject(server.url);
  const titles = {
    korean: "로그인을 수정하세요",
    thai: "แก้ไขข้อผิดพลาดในการเข้าสู่ระบบ",
    khmer: "ជួសជុលកំហុស",
    japanese: "サーバーのログインを直す",
    accented: "Ask Eulàlia about the Straße in Łódź",
    plain: "Ask Eulalia",
    decomposed: "Ask EULÀLIA".normalize("NFD"),
    greek: "ΟΔΌΣ",
  };
  for (const [key, title] of Object.entries(titles)) await own.decide((await own.ask(key, { title })).id);

  test.each([
    ["로그인", ["korean"]],
    ["수정", ["korean"]],
    ["인로", []],
    ["ข้อผิดพลาด", ["thai"]],
    ["ระบบ แก้ไข", ["thai"]],
    ["ราก", []],
    ["កំហុស", ["khmer"]],
    ["ｻｰﾊﾞｰ", ["japanese"]],
    ["直", ["japanese"]],
    ["Eulalia", ["accented", "decomposed", "plain"]],
    ["eulàlia", ["accented", "decomposed", "plain"]],
    ["strasse lodz", ["accented"]],
    ["οδος", ["greek"]],
  ])("%s", async (q, keys) => {
    const find = async (list: string) =>
      (await api.owner.get(`${list}?${new URLSearchParams({ project: own.project, q })}`)).body.items;
    expect((await find("runs")).map(({ key }) => key).sort()).toEqual(keys);
    expect((await find("decisions")).map(({ run }) => run).sort()).toEqual(keys);
  });
});

test("an approval's edit is found, reported and audited as what was approved", async () => {
  const own = await addProject(server.url);
  const [{ id }] = (await own.send("k", { type: "run.started", title: "Release" })).runs;
  const deploy = (env: string) => ({ command: `${"echo building\n".repeat(300)}deploy --env ${env}` });
  const asked = await own.ask("k", {
    title: "Deploy?",
    editable: true,
    action: { tool: "Bash", input: deploy("production") },
  });
  await own.decide(asked.id, { outcome: "approved", input: deploy("staging") });
  await own.decide((await own.ask("k")).id);
  const read = (path: string) => api.owner.get(path);
  expect((await read(`runs?project=${own.project}&q=staging`)).body.items).toMatchObject([{ id }]);
  expect((await read(`decisions?project=${own.project}&q=staging`)).body.items).toMatchObject([{ id: asked.id }]);
  expect((await read(`runs/${id}/report`)).text).toMatch(/Approved as edited:.*staging.*what was asked:.*production/s);
  expect((await read(`audit?subject=${asked.id}`)).body.items[0].summary).toContain(
    "approved “Deploy?” in the run “Release”, as edited to `deploy --env staging`.",
  );
});

describe("a verdict marked as wrong", () => {
  const mark = (id: string, verdict: string, note = "It tested another branch") =>
    api.owner.post(`runs/${id}/verdicts/wrong`, { verdict, note });

  test("is audited once, and is not green until its check reports again", async () => {
    const key = uniqueKey();
    const { id } = (await api.send(key, testsVerdict([], { id: "a/1", node: "check" }))).runs[0];
    expect((await api.run(key)).verified).toBe(true);
    expect((await mark(id, "a/1", " ")).status).toBe(422);
    expect((await mark(id, "other")).status).toBe(404);
    expect((await Promise.all([mark(id, "a/1"), mark(id, "a/1")])).map(({ status }) => status)).toEqual([200, 200]);
    expect((await mark(id, "a/1", "Another reason")).body.code).toBe("already_marked");
    expect((await api.owner.get(`audit?action=verdict&runId=${id}`)).body.items).toMatchObject([
      { summary: expect.stringContaining("marked the pass in round 1"), detail: { note: "It tested another branch" } },
    ]);

    const staysDoubted = async () => {
      const doubted = { verified: false, progress: { trend: "unknown" }, graph: { nodes: [{ verdictOk: null }] } };
      expect(await api.run(key)).toMatchObject(doubted);
      expect((await api.verdicts(key))[0].markedWrong.note).toBe("It tested another branch");
    };
    await staysDoubted();
    await api.send(key, { type: "message", text: "Late, so the log is folded again", at: server.now() - 60_000 });
    await staysDoubted();
    await server.query(
      sql`update loopwatch.runs set fold = '{}', fold_version = 0, summary_version = 0 where id = ${id}`,
    );
    await server.sweep();
    expect(
      await server.query(sql`select id from loopwatch.runs where id = ${id} and summary_version > 0`),
    ).toHaveLength(1);
    await staysDoubted();
    await api.send(key, { type: "verdict", ok: true, checks: [{ name: "lint", ok: true }] });
    expect((await api.run(key)).verified).toBe(false);
    await api.send(key, testsVerdict([]));
    expect((await api.run(key)).verified).toBe(true);
  });

  test("changes nothing when it is a failure, or a pass that a later one replaced", async () => {
    const key = uniqueKey();
    const { id } = (await api.send(key, testsVerdict([], { id: "old" }), testsVerdict(["a"], { id: "red" }))).runs[0];
    await mark(id, "red");
    expect((await api.run(key)).verified).toBe(false);
    await api.send(key, testsVerdict([]));
    await mark(id, "old");
    expect((await api.run(key)).verified).toBe(true);
  });

  test("holds for a subject that the fold has since put away", async () => {
    const key = uniqueKey();
    const passes = Array.from({ length: 20 }, (_, n) => testsVerdict([], { id: `v${n}`, subject: `part ${n}` }));
    await mark((await api.send(key, ...passes)).runs[0].id, "v0");
    expect((await api.run(key)).verified).toBe(false);
  });
});

describe("the report", () => {
  const reportOf = async (id: string) => (await api.owner.get(`runs/${id}/report`)).text;

  test("answers what was asked, fixed, broken, decided, shown and changed", async () => {
    const report = await reportOf(await sendShippedRun(api, uniqueKey(), server.now()));
    for (const part of [
      "Send people back to the page",
      "Fixed: login › keeps the query",
      "Broke: logout › clears the cookie",
      "git push origin fix/login",
      "Shown of the run: Verified: 20 tests pass",
      "To undo it:\n\n```\ngh pr close 12\n```",
    ]) {
      expect(report).toContain(part);
    }
    expect(report.match(/\S+ is not the last verified commit, which is a1b2c3d/g)).toEqual(
      Array(2).fill(expect.stringContaining("0fedcba")),
    );
  });

  test.each([
    [
      "marked as wrong",
      (id: string) => api.owner.post(`runs/${id}/verdicts/wrong`, { verdict: "the/pass", note: "No" }),
    ],
    ["failed later", (_: string, key: string) => api.send(key, testsVerdict(["a"], { commit: GOOD_COMMIT }))],
  ])("does not call a commit verified that was %s", async (_name, overturn) => {
    const key = uniqueKey();
    const id = await sendShippedRun(api, key, server.now());
    await overturn(id, key);
    expect(await reportOf(id)).toContain("a1b2c3d was not verified");
  });

  test("trusts a loop's verdict for its child's commit", async () => {
    const [loop, child] = [uniqueKey(), uniqueKey()];
    const effect = { type: "effect", summary: "Committed", commit: GOOD_COMMIT };
    const { runs } = await api.send(child, { type: "run.started", parent: loop }, effect);
    expect(await reportOf(runs[0].id)).not.toContain("was not verified");
    await api.send(loop, testsVerdict(["a"], { commit: GOOD_COMMIT }));
    expect(await reportOf(runs[0].id)).toContain("was not verified");
    await api.send(loop, testsVerdict([], { commit: GOOD_COMMIT }));
    expect(await reportOf(runs[0].id)).not.toContain("was not verified");
  });
});
