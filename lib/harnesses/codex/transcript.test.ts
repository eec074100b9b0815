import { describe, expect, test } from "vitest";
import { facts, inputTokens, ofType, readerFor } from "../shared/transcripts/example";
import { codexRecords } from "./fixtures";
import { format } from "./transcript";

const read = readerFor(format);

test("without usage records, a repeated token count counts once", () => {
  expect(inputTokens(read(codexRecords("s").filter(({ type }) => type !== "token_usage_record")))).toEqual([100, 200]);
});

test("an output loses the header that differs on every call", () => {
  expect(ofType(read(codexRecords("s")), "tool.finished")).toMatchObject([{ output: "1 failed", exitCode: 1 }]);
});

test("a subagent is a child, without its parent's history", () => {
  const [meta, ...rows] = codexRecords("parent").map((row, ordinal) => ({ ...row, ordinal }));
  const payload = { id: "child", parent_thread_id: "parent", subagent_history_start_ordinal: 9 };
  const events = read([{ ...meta, payload }, ...rows]);
  expect(facts(events)).toMatchObject({ run: "child", parent: "parent" });
  expect(inputTokens(events)).toEqual([200]);
});

const item = (payload) => ({ type: "response_item", payload });
const call = (call_id, name, input) => item({ type: "function_call", call_id, name, arguments: JSON.stringify(input) });
const script = (call_id, input) => item({ type: "custom_tool_call", call_id, name: "exec", input });
const output = (call_id, output) => item({ type: "function_call_output", call_id, output });
const processOutput = (id, state, text) =>
  output(id, `Chunk ID: a\nWall time: 1 seconds\nProcess ${state}\nOutput:\n${text}`);
const scriptOutput = (id, state, ...texts) =>
  output(
    id,
    [`Script ${state}\nWall time 1 seconds\nOutput:\n`, ...texts].map((text) => ({ text })),
  );
const ended = (id, command, exit_code, aggregated_output, process_id = "1") => ({
  type: "event_msg",
  payload: {
    type: "item_completed",
    item: { id, command: ["bash", "-lc", command], exit_code, aggregated_output, process_id },
  },
});
const finished = (...rows) => ofType(read([codexRecords("s")[0], ...rows]), "tool.finished");

test("calls share a batch up to their outputs, and those that did not run say why", () => {
  const events = finished(
    call("a", "apply_patch", { input: "*** Begin Patch\n*** Update File: a.ts\n*** End Patch" }),
    call("b", "exec_command", { cmd: "ls" }),
    output("a", "patch rejected by user"),
    output("b", "aborted by user after 1.2s"),
    item({ type: "function_call", call_id: "c", namespace: "mcp__db__", name: "write_row" }),
    output("c", "done"),
  );
  expect(events).toMatchObject([
    { kind: "edit", path: "a.ts", status: "declined", batch: "a:2" },
    { kind: "run", status: "cancelled", batch: "a:2" },
    { kind: "other", status: undefined, batch: "c:6" },
  ]);
});

describe("a command that outlasts its call", () => {
  const started = [
    call("a", "exec_command", { cmd: "go test" }),
    processOutput("a", "running with session ID 7", "one\n"),
  ];
  const poll = (chars) => call("b", "write_stdin", { session_id: 7, chars });
  const result = { call: "a:2", input: { cmd: "go test" }, exitCode: 1, output: "one\nFAIL" };

  test("gets its whole output and exit code from a later call, which is no failure itself", () => {
    expect(finished(...started, poll(""), processOutput("b", "exited with code 1", "FAIL"))).toMatchObject([
      { call: "a:2", status: "running", ok: undefined },
      { kind: "other", ok: true },
      result,
    ]);
  });

  test("ends once, also when nothing waits for it", () => {
    const rows = [...started, ended("a", "go test", 1, "one\nFAIL", "7")];
    expect(finished(...rows).at(-1)).toMatchObject(result);
    expect(finished(...rows, poll(""), processOutput("b", "exited with code 1", "FAIL"))).toHaveLength(3);
  });

  test("is cancelled by Ctrl-C", () => {
    expect(finished(...started, poll("\u0003"), processOutput("b", "exited with code 130", "")).at(-1).status).toBe(
      "cancelled",
    );
  });
});

describe("a script", () => {
  const two = `text(await tools.exec_command({cmd: 'npm test'})); text(await tools.exec_command({"cmd":"git status"}));`;

  test.each([
    [
      "a patch in a variable",
      [
        script("a", 'const patch = "*** Update File: a.ts\\n+x"; await tools.apply_patch(patch);'),
        scriptOutput("a", "completed", "{}"),
      ],
      [{ tool: "apply_patch", kind: "edit", path: "a.ts" }],
    ],
    [
      "commands that each print their result",
      [
        script("a", two),
        scriptOutput("a", "completed", '{"wall_time_seconds":1,"exit_code":1,"output":"1 failed"}', "clean"),
      ],
      [
        { input: { cmd: "npm test" }, kind: "run", exitCode: 1, output: "1 failed", batch: "a:2" },
        { input: { cmd: "git status" }, ok: undefined, output: "clean", batch: "a:2" },
      ],
    ],
    [
      "commands whose outputs run together",
      [script("a", two), scriptOutput("a", "completed", "1 failed, clean")],
      [{ input: { cmd: "npm test\ngit status" }, output: "1 failed, clean" }],
    ],
    [
      "commands that only Codex's own record names",
      [
        script("a", "for (const cmd of all) await tools.exec_command({cmd});"),
        ended("x", "make", 2, "Error"),
        scriptOutput("a", "completed"),
      ],
      [{ input: { cmd: "make" }, exitCode: 2, output: "Error" }],
    ],
    [
      "a command that ends during a wait",
      [
        script("a", "text((await tools.exec_command({cmd: `npm test`})).output);"),
        scriptOutput("a", "running with cell ID 2"),
        call("b", "wait", { cell_id: "2" }),
        scriptOutput("b", "completed", "1 failed"),
      ],
      [{ tool: "wait" }, { input: { cmd: "npm test" }, output: "1 failed", status: undefined }],
    ],
    [
      "no command",
      [script("a", "await tools.view_image({})"), scriptOutput("a", "failed", "Oops")],
      [{ tool: "exec", ok: false }],
    ],
  ])("with %s", (_name, rows, expected) => {
    expect(finished(...rows)).toMatchObject(expected);
  });
});

test("`codex exec --json` of two processes gives each call and token once", () => {
  const turn = (exit_code, input_tokens) => [
    { type: "thread.started", thread_id: "s" },
    {
      type: "item.completed",
      item: { id: "item_0", type: "command_execution", command: "/bin/bash -lc 'npm test'", exit_code },
    },
    { type: "turn.completed", usage: { input_tokens } },
  ];
  const events = read([...turn(1, 100), ...turn(0, 300)]);
  expect(ofType(events, "tool.finished")).toMatchObject([
    { input: { cmd: "npm test" }, kind: "run", ok: false },
    { ok: true },
  ]);
  expect(inputTokens(events)).toEqual([100, 200]);
  expect(events.at(-1)).toMatchObject({ type: "run.finished", outcome: "unknown" });
});
