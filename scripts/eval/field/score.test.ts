import { expect, test } from "vitest";
import { mistakes, report } from "./score";
import { foldSession } from "./sessions";

const outcome = (checks: string, status: string, findings = []) => ({
  label: { file: `shop/${checks}-${status}`, checks, stuck: "no", note: "" },
  ...{ status, summary: "", findings },
});

test("counts stale reds, false greens and alarms, and leaves out what is unclear", () => {
  const alarm = { level: "stuck", reason: "repeating" };
  const outcomes = [
    outcome("green", "passing", [alarm, alarm]),
    outcome("green", "failing"),
    outcome("red", "passing"),
    outcome("red", "unknown"),
    outcome("none", "passing"),
    outcome("unclear", "failing"),
  ];
  const lines = report(outcomes).replace(/ +/g, " ").split("\n");
  expect(lines).toEqual(
    expect.arrayContaining([
      "False stuck alarms 1/6 (16.7%)",
      "Status right, with checks 1/4 (25.0%)",
      "Stale reds 1",
      "False greens 2",
    ]),
  );
  expect(mistakes(outcomes)).toHaveLength(6);
});

test("a subagent's checks count for its session", () => {
  const events = [
    { run: "main", type: "run.started" },
    { run: "sub", type: "run.started", parent: "main" },
    { run: "sub", type: "tool.finished", tool: "Bash", input: { command: "pytest" }, output: "9 passed in 0.1s" },
  ];
  expect(foldSession(events).map(({ run }) => run.progress.status)).toEqual(["passing", "passing"]);
});
