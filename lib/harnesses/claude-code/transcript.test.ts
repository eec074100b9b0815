import { describe, expect, test } from "vitest";
import type { JsonObject } from "@/lib/values/json";
import { facts, inputTokens, ofType, readerFor, TASK, time } from "../shared/transcripts/example";
import { claudeCodeRecords, claudeReply, claudeRow } from "./fixtures";
import { hooks } from "./hooks";
import { format } from "./transcript";

const read = readerFor(format);

const user = (second, content, more) => claudeRow("s", second, "user", { content }, more);

test("the first real prompt is the goal, and a chosen title wins", () => {
  const events = read([
    user(0, "Caveat: local commands follow", { isMeta: true }),
    user(1, "<command-name>/model</command-name><command-args>opus</command-args>"),
    user(2, "<local-command-stdout>Set</local-command-stdout>"),
    user(3, [{ text: "<ide_opened_file>a.ts</ide_opened_file>" }, { text: TASK }]),
    { type: "custom-title", customTitle: "Login" },
    { type: "ai-title", aiTitle: "Fixing tests" },
  ]);
  expect(facts(events)).toMatchObject({ title: "Login", goal: TASK, repo: "shop", branch: "main" });
  expect(ofType(events, "message").map(({ text }) => text)).toEqual(["/model opus", TASK]);
});

test("a title keeps no colour codes, and no half of a secret", () => {
  const { title } = facts(read([user(0, `\u001b[32m${"word ".repeat(16)}ghp_${"aB3".repeat(12)}`)]));
  expect(title).toMatch(/^word /);
  expect(title).not.toContain("aB3aB3");
});

test("the gap between an answer and the next prompt is idle", () => {
  const events = read([...claudeCodeRecords("s"), user(3000, "Go on")]);
  expect(ofType(events, "run.idle")).toMatchObject([{ at: time(4) }]);
});

test("a usage limit is idleness, not the agent's words", () => {
  const refusal = { model: "<synthetic>", content: [{ type: "text", text: "You have hit your limit" }] };
  const events = read([claudeRow("s", 0, "assistant", refusal, { isApiErrorMessage: true })]);
  expect(events.slice(1)).toMatchObject([{ type: "run.idle", reason: "rate_limited" }]);
});

test("tokens that are cached for an hour are told apart, since they cost more", () => {
  const usage = { cache_creation_input_tokens: 90, cache_creation: { ephemeral_1h_input_tokens: 60 } };
  const events = read([claudeRow("s", 1, "assistant", { ...claudeReply("m1", [], 7, 1), usage })]);
  expect(ofType(events, "usage")).toMatchObject([{ cacheWriteTokens: 90, cacheWriteHourTokens: 60 }]);
});

test("a fork does not count the history that it copied", () => {
  const copied = claudeCodeRecords("s").map((row) => ({ ...row, forkedFrom: { sessionId: "old" } }));
  expect(inputTokens(read([...copied, claudeRow("s", 9, "assistant", claudeReply("m9", [], 7, 1))]))).toEqual([57]);
});

test("an input that is nested too deeply costs only itself", () => {
  const input = JSON.parse(`${"[".repeat(50_000)}${"]".repeat(50_000)}`);
  const row = claudeRow("s", 0, "assistant", claudeReply("m", [{ type: "tool_use", id: "t", name: "X", input }], 1, 1));
  expect(ofType(read([row]), "tool.started")).toMatchObject([{ tool: "X", input: "[nested too deeply to keep]" }]);
});

const calling = (second, reply, ...calls) => {
  const blocks = calls.map(([id, name, input]) => ({ type: "tool_use", id, name, input }));
  return claudeRow("s", second, "assistant", claudeReply(reply, blocks, 1, 1));
};
const result = (second, id, content, is_error = false, more = {}) =>
  user(second, [{ type: "tool_result", tool_use_id: id, content, is_error }], more);
const finished = (records) => ofType(read(records), "tool.finished");

test("calls say what they do, and those of one reply share a batch", () => {
  const calls = [
    calling(0, "m1", ["a", "Edit", { file_path: "a.ts" }]),
    calling(1, "m1", ["b", "mcp__db__insert_row", { path: "rows" }]),
    calling(2, "m2", ["c", "Grep", { path: "src" }], ["d", "Bash", { command: "ls" }], ["e", "Novel", {}]),
  ];
  expect(ofType(read(calls), "tool.started").map(({ kind, path, batch }) => [kind, path, batch])).toEqual([
    ["edit", "a.ts", "m1"],
    ["other", undefined, "m1"],
    ["search", undefined, "m2"],
    ["run", undefined, "m2"],
    [undefined, undefined, "m2"],
  ]);
});

test.each([
  ["<tool_use_error>Sibling tool call errored</tool_use_error>", "cancelled"],
  ["<tool_use_error>Cancelled: parallel tool call Bash(ls) errored</tool_use_error>", "cancelled"],
  ["Exit code 137\n[Request interrupted by user for tool use]", "cancelled"],
  ["The user doesn't want to proceed with this tool use.", "declined"],
  ["Permission to use Bash with command rm x has been denied.", "declined"],
  ["This command requires approval", "declined"],
  ["Exit code 1\nPermission denied", undefined],
  ["<tool_use_error>File has not been read yet.</tool_use_error>", undefined],
])("the error %j has the status %s", (error, status) => {
  expect(finished([calling(0, "m", ["t", "Bash", {}]), result(1, "t", error, true)])[0].status).toBe(status);
});

describe("a command in the background", () => {
  const input = { command: "npm test" };
  const started = [
    calling(0, "m1", ["t", "Bash", input]),
    result(1, "t", "Command running in background with ID: b7."),
  ];
  const notice =
    '<task-notification><task-id>b7</task-id><status>failed</status><summary>Background command "Test" failed with exit code 1</summary></task-notification>';
  const outcomes = (...rows) => finished([...started, ...rows]).filter(({ call }) => call === "t");

  test("is neither a pass nor a failure until it ends", () => {
    expect(outcomes()).toMatchObject([{ status: "running", ok: undefined }]);
  });

  test.each([
    ["between turns", user(2, notice)],
    ["within a turn", { sessionId: "s", attachment: { commandMode: "task-notification", prompt: notice } }],
  ])("gets its exit code from a notification %s, and its output from its file", (_name, row) => {
    const rows = [
      row,
      calling(3, "m2", ["r", "Read", { file_path: "/tasks/b7.output" }]),
      result(4, "r", "  1→2 failed"),
    ];
    expect(outcomes(...rows).slice(1)).toMatchObject([
      { input, exitCode: 1, ok: false },
      { input, exitCode: 1, output: "2 failed" },
    ]);
    expect(ofType(read([...started, ...rows]), "message")).toEqual([]);
  });

  test.each([
    [
      "TaskOutput",
      "<status>completed</status><exit_code>0</exit_code><output>3 passed</output>",
      { ok: true, output: "3 passed" },
    ],
    ["TaskOutput", "<status>running</status><output>1 passed</output>", { status: "running" }],
    ["TaskStop", "Stopped", { status: "cancelled" }],
  ])("after %s gives %j", (tool, output, expected) => {
    expect(outcomes(calling(2, "m2", ["o", tool, { task_id: "b7" }]), result(3, "o", output)).at(-1)).toMatchObject(
      expected,
    );
  });
});

test("a stock opening line is no title", () => {
  expect(facts(read([user(0, "Implement the following plan:\n\n# Add tax\n\n## Context")])).title).toBe("Add tax");
});

test("a question waits for the person, and the time after an interrupt is idle", () => {
  const events = read([
    calling(0, "m1", ["q", "AskUserQuestion", {}]),
    result(1800, "q", "The user chose 20%."),
    user(1810, "[Request interrupted by user]"),
    user(30_000, "Go on"),
  ]);
  expect(events.slice(2).filter(({ type }) => !type.startsWith("tool."))).toMatchObject([
    { type: "run.idle", reason: "needs_person", at: time(0) },
    { type: "run.started", at: time(1800) },
    { type: "run.idle", reason: "no_work", at: time(1810) },
    { type: "run.started", goal: "Go on" },
    { type: "message", text: "Go on" },
  ]);
});

test("an advisor's tokens count under its own model, also live", () => {
  const iterations = [
    { type: "message", input_tokens: 30 },
    { type: "advisor_message", model: "large", input_tokens: 9000 },
  ];
  const row = claudeRow("s", 0, "assistant", { id: "m", model: "small", usage: { input_tokens: 30, iterations } });
  const expected = [
    { model: "small", inputTokens: 30 },
    { model: "large", inputTokens: 9000 },
  ];
  expect(ofType(read([row]), "usage")).toMatchObject(expected);
  expect(hooks.parseRecord(row)).toMatchObject(expected);
});

test("a side question does not count the conversation that it repeats", () => {
  const rows = [
    ...claudeCodeRecords("s"),
    user(8, "Why?"),
    claudeRow("s", 9, "assistant", claudeReply("m9", [], 7, 1)),
  ];
  const events = read(rows.map((row) => ({ ...row, isSidechain: true, agentId: "aside_question-1" })));
  expect([inputTokens(events), facts(events).title, ofType(events, "tool.started")]).toEqual([[57], "Why?", []]);
});

test("stream-json gives the calls, a subagent, the final tokens, the cost and the ending", () => {
  const streamed = claudeCodeRecords("s")
    .slice(2)
    .map(({ sessionId, ...row }: JsonObject) => ({ ...row, session_id: "s", parent_tool_use_id: null }));
  const inner = { ...streamed[0], uuid: "inner", parent_tool_use_id: "t9", message: claudeReply("m9", [], 1, 1) };
  const usage = { input_tokens: 300, output_tokens: 45 };
  const events = read([
    { type: "system", subtype: "init", session_id: "s", model: "model-1" },
    ...streamed,
    inner,
    { type: "result", subtype: "error_max_turns", session_id: "s", usage, total_cost_usd: 0.12 },
  ]);
  expect(ofType(events, "tool.finished")).toMatchObject([{ run: "s", kind: "run", exitCode: 1 }]);
  expect(facts(events, "s:t9").parent).toBe("s");
  expect(events.slice(-3)).toMatchObject([
    { run: "s", inputTokens: 0, outputTokens: 15 },
    { costUsd: 0.12 },
    { type: "run.finished", outcome: "gave_up" },
  ]);
});
