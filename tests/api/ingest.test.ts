import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { serverForFile } from "../support/in-process/server";

const server = await serverForFile();
const { api } = server;

const post = (body: unknown, headers?: Record<string, string>) => api.agent.post("events", body, headers);
const ago = (seconds: number) => new Date(server.now() - seconds * 1000).toISOString();

describe("a body", () => {
  const two = (run: string) => ["héllo", "wörld"].map((text) => ({ run, type: "message", text }));
  const lines = (run: string, end = "\n") =>
    two(run)
      .map((event) => JSON.stringify(event))
      .join(end);

  test.each([
    ["an array", (run) => JSON.stringify(two(run))],
    ["an indented array", (run) => JSON.stringify(two(run), null, 2)],
    ["JSON Lines", (run) => lines(run)],
    ["JSON Lines with a BOM, CRLF and blank lines", (run) => `\uFEFF\r\n${lines(run, "\r\n\r\n")}\r\n`],
    ["gzip that no header announces", (run) => gzipSync(lines(run))],
    ["UTF-16", (run) => Buffer.from(`\uFEFF${lines(run)}`, "utf16le")],
  ])("may be %s, whatever its Content-Type", async (_name, bodyOf) => {
    const run = uniqueKey();
    const { status, body } = await post(bodyOf(run), { "content-type": "application/x-www-form-urlencoded" });
    expect([status, body.accepted, body.rejected]).toEqual([200, 2, []]);
    expect((await api.events(run)).map((event) => event.text)).toEqual(["héllo", "wörld"]);
  });

  test("may be one object, which creates its run", async () => {
    const run = uniqueKey();
    const { body } = await post({ run, type: "heartbeat" });
    const { id } = await api.run(run);
    expect(body).toEqual({
      accepted: 1,
      duplicates: 0,
      rejected: [],
      warnings: [],
      runs: [{ key: run, id, url: `${api.url}/runs/${id}` }],
      directives: [],
    });
  });

  test.each([
    ["empty", () => "", 400, "empty_body"],
    ["broken gzip", () => gzipSync("{}".repeat(500)).subarray(0, 20), 400, "invalid_gzip"],
    ["not JSON", () => "hello", 422, "invalid_events"],
    [
      "a torn array",
      () => '[\n{"run":"a","type":"heartbeat"},\n{"run":"a","type":"heartbeat"}\n',
      422,
      "invalid_events",
    ],
    ["over 10,000 events", () => Array(10_001).fill({ run: "a", type: "heartbeat" }), 413, "too_many_events"],
    ["over 10,000 lines", () => '{"run":"a","type":"heartbeat"}\n'.repeat(10_001), 413, "too_many_events"],
    ["over 32 MiB", () => " ".repeat(33 * 1024 * 1024), 413, "too_large"],
    ["over 32 MiB once inflated", () => gzipSync(" ".repeat(40 * 1024 * 1024)), 413, "too_large"],
  ])("that is %s is refused, with the cause", async (_name, bodyOf, status, code) => {
    const reply = await post(bodyOf());
    expect([reply.status, reply.body.code]).toEqual([status, code]);
    expect(reply.headers.get("content-type")).toBe("application/problem+json");
    expect(reply.body.detail).toMatch(/\w{3}/);
  });
});

describe("a bad event", () => {
  const nested = (levels: number) => JSON.parse(`${"[".repeat(levels)}${"]".repeat(levels)}`);

  test.each([
    [{ run: undefined, type: "heartbeat" }, "`run` is required"],
    [{ type: "verdict" }, "`ok` is required"],
    [{ type: "verdict", ok: "false" }, "`ok`"],
    [{ type: "run.finished", outcome: "great" }, "gave_up"],
    [{ type: "heartbeat", id: "x".repeat(201) }, "`id`"],
    [{ type: "heartbeat", at: "yesterday" }, "ISO 8601"],
    [{ type: "heartbeat", at: "2026-02-30T10:00:00Z" }, "ISO 8601"],
    [{ type: "usage", inputTokens: -1 }, "`inputTokens`"],
    [{ type: "heartbeat", x_deep: nested(64) }, "64 levels"],
  ])("%j is rejected and its batch survives", async (bad, error) => {
    const run = uniqueKey();
    const good = { run, type: "heartbeat", x_deep: nested(63) };
    const { status, body } = await post([good, { run, ...bad }, good]);
    expect([status, body.accepted]).toEqual([200, 2]);
    expect(body.rejected).toEqual([{ index: 1, error: expect.stringContaining(error) }]);
  });

  test("on a torn line loses only that line", async () => {
    const line = JSON.stringify({ run: uniqueKey(), type: "heartbeat" });
    const { body } = await post(`${line}\n${line.slice(0, 20)}\n${line}`);
    expect([body.accepted, body.rejected[0].index]).toEqual([2, 1]);
  });

  test("alone gives the same reply with 422, and creates no run", async () => {
    const run = uniqueKey();
    const { status, body } = await post({ run, type: "metric", name: "loss" });
    expect(status).toBe(422);
    expect(body).toMatchObject({ accepted: 0, rejected: [{ index: 0 }], runs: [] });
    expect(await api.run(run)).toBeUndefined();
  });
});

describe("an event", () => {
  test("that is repeated is counted as a duplicate and changes nothing", async () => {
    const run = uniqueKey();
    const event = { id: "a", type: "message", text: "first" };
    expect(await api.send(run, event, { ...event, text: "second" })).toMatchObject({ accepted: 1, duplicates: 1 });
    const before = await api.run(run);
    expect(await api.send(run, { ...event, text: "third" })).toMatchObject({ accepted: 0, duplicates: 1 });
    expect(await api.run(run)).toEqual(before);
    expect(await api.events(run)).toMatchObject([{ id: "a", text: "first" }]);
  });

  test("is read in snake_case, with null as absent, and keeps unknown fields and its input as sent", async () => {
    const run = uniqueKey();
    const input = { file_path: "a.ts", exit_code: null };
    await api.send(
      run,
      { type: "run.started", quiet_seconds: 900, title: null, limits: { cost_usd: 5, tokens: null } },
      { type: "tool.finished", tool: "Read", exit_code: 0, ok: null, input, x_my_field: "123" },
    );
    expect(await api.run(run)).toMatchObject({ title: run, limits: { costUsd: 5 } });
    const [, tool] = await api.events(run);
    expect(tool).toMatchObject({ exitCode: 0, input, x_my_field: "123" });
    expect(tool).not.toHaveProperty("ok");
  });

  test("of an unknown type is stored, with a warning", async () => {
    const run = uniqueKey();
    expect((await api.send(run, { type: "tool.finishd" })).warnings).toEqual([expect.stringContaining("tool.finishd")]);
    expect(await api.events(run)).toMatchObject([{ type: "tool.finishd" }]);
  });

  test("is ordered by date in any form, then seq, then arrival", async () => {
    const run = uniqueKey();
    const events = [
      { id: "g", at: "2026-01-01T00:00:04.000002Z" },
      { id: "f", at: "2026-01-01T00:00:04.000001Z" },
      { id: "d", at: "2026-01-01T02:00:03+02:00", seq: 2 },
      { id: "e", at: "2026-01-01T00:00:03Z", seq: 2 },
      { id: "c", at: "2026-01-01 00:00:03", seq: 1 },
      { id: "b", at: 1_767_225_602_000 },
      { id: "a", at: 1_767_225_601.5 },
    ];
    const { warnings } = await api.send(run, ...events.map((event) => ({ ...event, type: "heartbeat" })));
    expect(warnings).toEqual([expect.stringContaining("UTC")]);
    expect((await api.events(run)).map(({ id }) => id).join("")).toBe("abcdefg");
  });

  test("dated over 5 minutes ahead is dated when it was received", async () => {
    const run = uniqueKey();
    await api.send(run, { type: "heartbeat", at: ago(-3600) });
    const [event] = await api.events(run);
    expect(event.at).toBe(event.receivedAt);
  });

  test("has NUL and lone surrogates replaced, in keys too", async () => {
    const run = uniqueKey();
    await api.send(run, {
      type: "tool.finished",
      tool: "cat\0",
      output: { "k\0": "a\ud800b", literal: "\\u0000 \\ud800" },
    });
    const [event] = await api.events(run);
    expect(event).toMatchObject({ tool: "cat\uFFFD", output: { "k\uFFFD": "a\uFFFDb", literal: "\\u0000 \\ud800" } });
  });

  test("with a 10 MB output keeps its head and tail, with the cut marked", async () => {
    const run = uniqueKey();
    await api.send(run, { type: "tool.finished", tool: "Bash", output: `HEAD${"😀".repeat(2_500_000)}TAIL` });
    const [{ output }] = await api.events(run);
    expect(output).toMatch(/^HEAD(😀)+\n\[… [\d,]+ bytes cut …\]\n(😀)+TAIL$/u);
    expect(Buffer.byteLength(output)).toBeLessThanOrEqual(64 * 1024);
  });

  test("has its secrets masked wherever they are", async () => {
    const run = uniqueKey();
    const secret = `ghp_${"a1B2".repeat(9)}`;
    await api.send(
      run,
      { type: "run.started", title: `Use ${secret}` },
      { type: "tool.finished", tool: "Bash", input: { command: `curl -u me:${secret} && ls` }, x_env: [secret] },
    );
    const events = await api.events(run);
    expect(events[1].input.command).toBe("curl -u me:[masked] && ls");
    expect(JSON.stringify([events, await api.run(run)])).not.toContain(secret.slice(4));
  });
});

test("a long run's events are paged, with none lost or repeated", async () => {
  const run = uniqueKey();
  await api.send(
    run,
    ...Array.from({ length: 260 }, (_, n) => ({ id: `e${n}`, type: "heartbeat", at: "2026-01-01T00:00:00Z" })),
  );
  const { id } = await api.run(run);
  const pages = [];
  for (let cursor = ""; cursor !== null; cursor = pages.at(-1).next) {
    pages.push((await api.owner.get(`runs/${id}/events?cursor=${cursor}`)).body);
  }
  expect(pages.map(({ items }) => items.length)).toEqual([50, 50, 50, 50, 50, 10]);
  expect(pages.flatMap(({ items }) => items.map((event) => event.id))).toEqual(
    Array.from({ length: 260 }, (_, n) => `e${n}`),
  );
  expect((await api.owner.get(`runs/${id}/events?cursor=nonsense`)).body.code).toBe("invalid_cursor");
});

test("senders that share runs in opposite orders all succeed, and each event counts once", async () => {
  const keys = [uniqueKey(), uniqueKey(), uniqueKey()];
  const events = keys.flatMap((run) =>
    Array.from({ length: 40 }, (_, n) => ({ run, id: `e${n}`, type: "usage", inputTokens: 1, at: ago(100 - n) })),
  );
  const replies = await Promise.all(
    [events, events.toReversed(), events, events.toReversed()].map((batch) => post(batch)),
  );
  expect(replies.reduce((sum, { body }) => sum + body.accepted, 0)).toBe(120);
  for (const key of keys) expect(await api.run(key)).toMatchObject({ eventCount: 40, usage: { inputTokens: 40 } });
});

test("a verdict is taken with JSON as a check's output, a numeric level and a date without dashes", async () => {
  const run = uniqueKey();
  const failures = [{ name: "review", output: { score: 2 } }];
  await api.send(run, { type: "verdict", ok: false, failures, level: 3, at: "20250102T040405+0100" });
  const [verdict] = await api.verdicts(run);
  expect(verdict).toMatchObject({ ok: false, level: "3", at: "2025-01-02T03:04:05.000Z" });
  expect(JSON.parse(verdict.failures[0].output)).toEqual({ score: 2 });
});
