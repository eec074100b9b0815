import { mkdirSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { atifRecords } from "@/lib/harnesses/atif/fixtures";
import { claudeCodeRecords, claudeReply, claudeRow } from "@/lib/harnesses/claude-code/fixtures";
import { codexRecords } from "@/lib/harnesses/codex/fixtures";
import { geminiRecords } from "@/lib/harnesses/gemini/fixtures";
import { loadExamples } from "@/lib/harnesses/load-examples";
import { loopwatchRecords } from "@/lib/harnesses/loopwatch/fixtures";
import { openHandsSdkRecords } from "@/lib/harnesses/openhands/fixtures";
import { TASK, time } from "@/lib/harnesses/shared/transcripts/example";
import { agent, chat, newTraceId, tokens, tool, tracesOf } from "@/lib/otlp/examples";
import { plural } from "@/lib/text/format";
import { apiOf, uniqueKey } from "../support/api";
import { freePort, removeFolder, tempFolder } from "../support/process";
import { api, shared as server } from "../support/shared";
import { startProxy } from "./support/proxy";
import { workspace } from "./support/workspace";

const lines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const COUNTS = { toolCalls: 1, usage: { inputTokens: 300, outputTokens: 30 } };

/** Writes these files into a new folder. */
function folderOf(files) {
  const folder = tempFolder("import");
  onTestFinished(() => removeFolder(folder));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

async function importing(args, { to = server, env = {} } = {}) {
  const result = await workspace(to).cli(["import", "--json", ...args], { env });
  return { ...result, runs: result.stdout && JSON.parse(result.stdout).runs };
}

test("every format gives the same run, whatever the file is called, and a second import adds nothing", async () => {
  const examples = await loadExamples();
  const files = examples.map(({ name, records }) => [`${name}.txt`, lines(records(uniqueKey()))]);
  const folder = folderOf(Object.fromEntries(files));
  const first = await importing([folder]);
  expect(first).toMatchObject({ code: 0, runs: { length: files.length } });
  const undated = examples.flatMap(({ name, undated }) => (undated ? name : [])).sort();
  expect(first.stderr).toContain(
    `${undated[0]}.txt and ${plural(undated.length - 1, "more file")}: no times are given`,
  );
  for (const { key, id, url, format, paths } of first.runs) {
    const example = examples.find(({ name }) => `${name}.txt` === basename(paths[0]));
    const run = await api.run(key);
    expect(run, format).toMatchObject({ id, url, title: TASK, lastHeardAt: null, verified: false, ...COUNTS });
    expect(run.outcome, format).toBe(example.outcome ?? null);
    expect(run.state).toBe(run.outcome ? "finished" : "idle");
    const step = (await api.events(key)).find(({ type }) => type === "tool.finished");
    expect(JSON.stringify(step.input), format).toContain("npm test");
    if (!example.undated) expect(run.startedAt, format).toBe(time(0));
    if (!["ATIF", "SWE-agent", "OTLP JSON"].includes(format)) expect(step.exitCode, format).toBe(1);
  }
  const second = await importing([folder]);
  expect(second.runs).toEqual(first.runs);
  expect(second.stderr).toContain(": 0 new events");
});

test("a torn last line loses only that line, and the grown file completes the message's tokens", async () => {
  const key = uniqueKey();
  const rows = claudeCodeRecords(key);
  const torn = await importing([folderOf({ "a.jsonl": lines(rows.slice(0, 4)).slice(0, -30) })]);
  expect(torn).toMatchObject({ code: 0, stderr: expect.stringContaining("line 4 starts a value that is cut off") });
  expect(await api.run(key)).toMatchObject({ toolCalls: 0, usage: { inputTokens: 100, outputTokens: 1 } });
  await importing([folderOf({ "a.jsonl": lines(rows) })]);
  expect(await api.run(key)).toMatchObject({ ...COUNTS, usage: { ...COUNTS.usage, cacheReadTokens: 80 } });
});

test("a file without times keeps its first dates when a later, longer copy is imported", async () => {
  const [whole] = atifRecords(uniqueKey());
  const folder = folderOf({ "a.json": JSON.stringify({ ...whole, steps: whole.steps.slice(0, 2) }) });
  utimesSync(join(folder, "a.json"), new Date(time(0)), new Date(time(0)));
  await importing([folder]);
  await importing([folderOf({ "b.json": JSON.stringify(whole) })]);
  expect(await api.run(whole.session_id)).toMatchObject({ ...COUNTS, startedAt: time(0), lastEventAt: time(0) });
});

test("a subagent becomes a child run with its own counts", async () => {
  const key = uniqueKey();
  const child = claudeCodeRecords(key).map((row) => ({ ...row, isSidechain: true, agentId: "a1" }));
  const files = {
    [`${key}.jsonl`]: lines(claudeCodeRecords(key)),
    [`${key}/subagents/agent-a1.jsonl`]: lines(child),
  };
  const { runs } = await importing([folderOf(files)]);
  const [parent, subagent] = [await api.run(key), await api.run(runs.find((run) => run.key !== key).key)];
  expect(parent).toMatchObject(COUNTS);
  expect(subagent).toMatchObject({ ...COUNTS, parentId: parent.id });
});

test("an imported loop is diagnosed", async () => {
  const key = uniqueKey();
  const rows = Array.from({ length: 8 }, (_, n) => [
    claudeRow(
      key,
      2 * n,
      "assistant",
      claudeReply(`m${n}`, [{ type: "tool_use", id: `t${n}`, name: "Bash", input: { command: "make" } }], 1, 1),
    ),
    claudeRow(key, 2 * n + 1, "user", {
      content: [{ type: "tool_result", tool_use_id: `t${n}`, is_error: true, content: "No rule" }],
    }),
  ]);
  await importing([folderOf({ "a.jsonl": lines(rows.flat()) })]);
  expect((await api.run(key)).findings.map(({ reason }) => reason)).toContain("repeating");
});

test("a run that was reported live gains only its missing tokens, and stays as it ended", async () => {
  const key = uniqueKey();
  await api.send(
    key,
    { type: "message", role: "user", text: TASK, at: time(0) },
    { type: "tool.finished", tool: "Bash", at: time(1) },
    { type: "run.finished", outcome: "succeeded", at: time(2) },
  );
  const { stderr } = await importing([folderOf({ "a.jsonl": lines(claudeCodeRecords(key)) })]);
  expect(stderr).toContain("1 run had been reported live");
  expect(await api.run(key)).toMatchObject({ ...COUNTS, state: "finished", outcome: "succeeded" });
  expect((await api.events(key)).filter(({ source, type }) => source && type !== "usage")).toEqual([]);
});

test("a live run that reported only a verdict gains its tool calls", async () => {
  const key = uniqueKey();
  await api.send(key, { type: "verdict", ok: true, at: time(9) });
  await importing([folderOf({ "a.jsonl": lines(claudeCodeRecords(key)) })]);
  expect(await api.run(key)).toMatchObject({ ...COUNTS, verified: true });
});

test.each(["before", "after"])(
  "a trace imported %s it is exported counts once, as does the next turn",
  async (order) => {
    const key = uniqueKey();
    const turn = () => tracesOf(newTraceId(), [chat(2, 1, tokens(100)), tool(3, 1), agent({ "session.id": key })]);
    const exported = (traces) => api.agent.post("/v1/traces", traces, { "content-type": "application/json" });
    const first = turn();
    if (order === "after") await exported(first);
    await importing([folderOf({ "trace.json": lines([first]) })]);
    await exported(first);
    await exported(turn());
    expect(await api.run(key)).toMatchObject({ toolCalls: 2, usage: { inputTokens: 200 } });
    await api.send(key, { type: "usage", inputTokens: 201 });
    expect((await api.run(key)).usage.inputTokens).toBe(201);
  },
);

test("an export gives the same run in another project, and nothing new in its own", async () => {
  const key = uniqueKey();
  await api.send(
    key,
    ...loopwatchRecords(key).filter(({ type }) => !type.startsWith("x_")),
    { type: "usage", source: "otlp", call: "c", costUsd: 1, at: time(6) },
    { type: "usage", source: "otlp", call: "c", costUsd: 2, at: time(7) },
    { type: "verdict", ok: false, failures: [{ name: "tests" }], at: time(8) },
    { type: "run.finished", outcome: "failed", at: time(9) },
  );
  const original = await api.run(key);
  const folder = folderOf({ "run.jsonl": lines(await api.events(key)) });
  await importing([folder]);
  expect((await api.run(key)).eventCount).toBe(original.eventCount);

  const name = uniqueKey("project");
  await api.owner.post("projects", { name });
  const { token } = (await api.owner.post(`projects/${name}/tokens`, { name: "import" })).body;
  await importing([folder], { to: { url: server.url, token } });
  const { title, state, outcome, toolCalls, usage, progress, startedAt, finishedAt } = original;
  const same = { title, state, outcome, toolCalls, usage, progress, startedAt, finishedAt };
  expect(await apiOf(server.url, token).run(key)).toMatchObject({ ...same, project: name, lastHeardAt: null });
});

test("an OpenHands conversation's folder is one run, with the tokens of its state file", async () => {
  const key = uniqueKey();
  const events = openHandsSdkRecords(key);
  const files = events.flatMap((event, n) =>
    event.key ? [] : [[`${key}/events/event-${n + 8}-a.json`, JSON.stringify(event)]],
  );
  const state = JSON.stringify({ id: key, stats: events[4].value });
  const { runs } = await importing([folderOf({ ...Object.fromEntries(files), [`${key}/base_state.json`]: state })]);
  expect(runs).toMatchObject([{ key }]);
  expect(await api.run(key)).toMatchObject({ ...COUNTS, title: TASK });
});

test("a BOM, CRLF, UTF-16, blank lines, indenting and gzip change nothing", async () => {
  const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");
  const forms = [
    (text) => `\uFEFF${text}`,
    (text) => `\r\n${text.replaceAll("\n", "\r\n\r\n")}`,
    utf16,
    (text) => utf16(text).swap16(),
    (text) => gzipSync(text),
  ];
  const texts = () => [lines(codexRecords(uniqueKey())), JSON.stringify(atifRecords(uniqueKey())[0], null, 2)];
  const files = forms.flatMap((form) => texts().map(form));
  const { code, runs } = await importing([folderOf({ ...files })]);
  expect({ code, runs: runs.length }).toEqual({ code: 0, runs: files.length });
  for (const { key } of runs) expect(await api.run(key)).toMatchObject({ ...COUNTS, title: TASK });
});

test("a file that cannot be read is named with its cause, and the rest go on", async () => {
  const key = uniqueKey();
  const folder = folderOf({
    "all/cut.json": JSON.stringify(atifRecords(uniqueKey())[0], null, 2).slice(0, 200),
    "all/settings.json": '{"theme": "dark"}',
    "all/README.md": "# Runs",
    "all/z.jsonl": lines(geminiRecords(key)),
    "notes.txt": "Not a run",
  });
  symlinkSync(join(folder, "all"), join(folder, "all", "again"));
  const { code, stderr, runs } = await importing(["missing", "notes.txt", "all"].map((name) => join(folder, name)));
  expect({ code, runs }).toMatchObject({ code: 1, runs: [{ key }] });
  expect(stderr).toContain("missing: there is no such file");
  expect(stderr).toContain("notes.txt: it is neither JSON nor JSON Lines");
  expect(stderr).toContain("cut.json: line 1 starts a value that is cut off");
  expect(stderr).toMatch(/Skipped .*settings.json: it is in none of the known formats/);
  expect(stderr).not.toContain("README");
});

test("--local takes the last month of each CLI's history, and --dry-run sends nothing", async () => {
  const keys = [uniqueKey(), uniqueKey(), uniqueKey()];
  const HOME = folderOf({
    ".claude/projects/shop/a.jsonl": lines(claudeCodeRecords(keys[0])),
    ".claude/projects/shop/old.jsonl": lines(claudeCodeRecords(uniqueKey())),
    "moved/sessions/2025/03/01/rollout-a.jsonl": lines(codexRecords(keys[1])),
    ".gemini/tmp/shop/chats/session-a.jsonl": lines(geminiRecords(keys[2])),
  });
  utimesSync(join(HOME, ".claude/projects/shop/old.jsonl"), new Date(time(0)), new Date(time(0)));
  const env = { HOME, CODEX_HOME: join(HOME, "moved") };
  expect((await importing(["--local", "--dry-run", "--days", "99999"], { env })).runs).toHaveLength(4);
  expect(await api.run(keys[0])).toBeUndefined();
  const { runs, stderr } = await importing(["--local"], { env });
  expect(runs.map(({ key }) => key).sort()).toEqual(keys.toSorted());
  expect(stderr).toContain("Leaving out 1 file older than 31 days");
});

test("a busy server, a lost reply and a proxy's small body limit lose and double nothing", async () => {
  const key = uniqueKey();
  let [calls, stored] = [0, 0];
  const proxy = await startProxy(server, {
    intercept: ({ body }) => (++calls === 2 ? { status: 503 } : body.length > 900 ? { status: 413 } : undefined),
    dropReply: ({ method }) => method === "POST" && ++stored === 2,
  });
  const { code } = await importing([folderOf({ "a.jsonl": lines(claudeCodeRecords(key)) })], { to: proxy });
  expect(code).toBe(0);
  expect(stored).toBeGreaterThan(2);
  expect(await api.run(key)).toMatchObject(COUNTS);
});

test("a wrong token, a server that is down and a missing path exit with 2 and say why", async () => {
  const folder = folderOf({ "a.jsonl": lines(codexRecords(uniqueKey())) });
  const results = await Promise.all([
    importing([folder], { to: { url: server.url, token: "not-a-token-of-this-server-at-all" } }),
    importing([folder], { to: { url: `http://127.0.0.1:${await freePort()}` } }),
    importing([]),
  ]);
  expect(results).toMatchObject(
    ["HTTP 401", "Cannot reach", "--local"].map((text) => ({ code: 2, stderr: expect.stringContaining(text) })),
  );
});
