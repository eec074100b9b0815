import type { CheckResult } from "@/lib/protocol/events";
import type { Reason } from "@/lib/protocol/runs";
import { type Replayed, replay } from "../fold/replay";

// Events for the tests of progress and of the verdict detectors.

export const judged = (...checks: CheckResult[]): Replayed => ({
  type: "verdict",
  ok: checks.every((check) => check.ok),
  checks,
});

/** A check of `total` tests, of which the named ones, or the first so many, fail. */
export function tests(which: number | string[], total = 200): CheckResult {
  const failing = typeof which === "number" ? Array.from({ length: which }, (_, n) => `test ${n}`) : which;
  return { name: "tests", ok: failing.length === 0, passed: total - failing.length, failed: failing.length, failing };
}

export const rounds = (...each: (number | string[])[]) => each.map((which) => judged(tests(which)));

export const rejected = (name: string, output?: string, more: { subject?: string; judge?: string } = {}): Replayed => ({
  type: "verdict",
  ok: false,
  failures: [{ name, output }],
  ...more,
});

export const barePass: Replayed = { type: "verdict", ok: true, failures: [] };
export const succeeded: Replayed = { type: "run.finished", outcome: "succeeded" };

export const edit = (text = "new"): Replayed => ({
  type: "tool.finished",
  tool: "Edit",
  input: { file_path: "src/app.ts", old_string: "old", new_string: text },
  output: "Done",
  ok: true,
});

export const shell = (command: string, output = "", exitCode?: number): Replayed => ({
  type: "tool.finished",
  tool: "Bash",
  input: { command },
  output,
  exitCode,
});

export function pytest(command: string, passed: number, failing: string[] = []): Replayed {
  const counts = failing.length > 0 ? `${failing.length} failed, ${passed} passed` : `${passed} passed`;
  const lines = [...failing.map((name) => `FAILED ${name} - assert 1 == 2`), `===== ${counts} in 0.12s =====`];
  return shell(command, lines.join("\n"), failing.length > 0 ? 1 : 0);
}

export const findingsOf = (reason: Reason, events: Replayed[]) =>
  replay(events).findings.filter((finding) => finding.reason === reason);
