import { type Replayed, replay } from "../fold/replay";

// Builders for tests: a run as a list of steps, and the findings that its steps give.

export const call = (tool: string, input: unknown, output: unknown, ok?: boolean): Replayed => ({
  type: "tool.finished",
  tool,
  input,
  output,
  ok,
});

export const passes = (command: string, output = "done") => call("shell", { command }, output, true);
export const fails = (command: string, output: string) => call("shell", { command }, output, false);
export const reads = (path: string, text = `the text of ${path}`) => call("read_file", { path }, text, true);
export const edits = (path: string, to: string | number, from = "before") =>
  call("edit_file", { path, old_string: from, new_string: String(to) }, `Updated ${path}`, true);

export const times = (count: number, make: (index: number) => Replayed | Replayed[]): Replayed[] =>
  Array.from({ length: count }, (_, index) => make(index)).flat();

export const spaced = (gapMs: number, steps: Replayed[]): Replayed[] =>
  steps.map((step, index) => ({ ...step, at: Date.UTC(2026, 0, 1) + index * gapMs }));

/** pytest's output for these failing tests. */
export const pytestFailing = (names: string[], seconds = 0.4): string =>
  [
    "=========================== short test summary info ============================",
    ...names.map((name) => `FAILED tests/test_login.py::${name} - assert 200 == 401`),
    `========================= ${names.length} failed, ${20 - names.length} passed in ${seconds}s =========================`,
  ].join("\n");

export function findingsOf(steps: Replayed[]) {
  const fromSteps = new Set<string | undefined>();
  const { findings } = replay(steps, (state) => fromSteps.add(state.stepFinding?.finding.reason));
  return findings.filter(({ reason }) => fromSteps.has(reason));
}

/** Every finding that was ever raised, as "level reason", with "(cleared)" after those that are over. */
export const historyOf = (steps: Replayed[]): string[] =>
  findingsOf(steps).map(({ level, reason, open }) => `${level} ${reason}${open ? "" : " (cleared)"}`);

/** The findings that are open at the end, as "level reason". */
export const openAfter = (steps: Replayed[]): string[] => historyOf(steps).filter((line) => !line.endsWith(")"));
