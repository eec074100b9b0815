import { expect, test } from "vitest";
import { replay } from "../fold/replay";

const call = { type: "tool.finished", tool: "Bash", input: { command: "make" }, output: "Error: no rule", ok: false };

test("values of a program's own in kind, path, batch and status change nothing", () => {
  const own = { kind: "http", path: ["a"], batch: {}, status: 500 };
  const { run } = replay(Array(8).fill(call));
  const withOwn = replay(Array(8).fill({ ...call, ...own })).run;
  expect(run.findings).not.toEqual([]);
  expect([withOwn.toolCalls, withOwn.findings]).toEqual([8, run.findings]);
});
