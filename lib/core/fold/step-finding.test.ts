import { expect, test } from "vitest";
import { call, edits, fails, findingsOf, historyOf, pytestFailing, reads, times } from "../testing/steps";
import { REPLAY_START, type Replayed, replay } from "./replay";

const denied = () => fails("git push", "fatal: Permission denied");

test("stays small, and plain JSON, through a long run of long texts", () => {
  const long = "word ".repeat(400);
  const steps = times(200, (n) => [edits(`${long}.ts`, n), fails(`./try${n % 9} ${long}`, `Error: ${n % 9} ${long}`)]);
  const { state } = replay(steps.map((step) => ({ ...step, id: crypto.randomUUID() })));
  const memory = [state.steps, state.stepFinding];
  expect(JSON.stringify(memory).length).toBeLessThan(15_000);
  expect(JSON.parse(JSON.stringify(memory))).toStrictEqual(memory);
});

test("gives one finding for a loop that trips several rules", () => {
  const red = fails("pytest", pytestFailing(["test_a"]));
  const steps = times(20, () => [edits("a.py", "two", "one"), red, edits("a.py", "one", "two"), red, red, red, red]);
  expect(historyOf(steps).filter((line) => line.startsWith("stuck"))).toHaveLength(1);
});

test("keeps the cause when the problem comes back, so that a dismissal holds", () => {
  const steps = [...times(5, denied), ...times(5, (n) => reads(`${n}.ts`)), edits("a.ts", 1), ...times(5, denied)];
  const causeAfter = (count: number) => replay(steps.slice(0, count)).state.open[0]?.cause ?? "none";
  const dismissal = { note: { type: "finding.dismissed", reason: "repeating", cause: causeAfter(5) }, at: 0 };
  expect(causeAfter(11)).toBe("none");
  expect(findingsOf([dismissal, ...steps]).at(-1)).toMatchObject({ open: true, level: "stuck" });
  expect(replay([dismissal, ...steps]).run.state).toBe("working");
  expect(replay(steps).run.state).toBe("stuck");
});

test("moves on to a new problem once the old one has gone", () => {
  const steps = [...times(5, denied), ...times(20, () => fails("npm ci", "npm error network timeout"))];
  expect(findingsOf(steps).filter(({ open }) => open)).toMatchObject([{ summary: expect.stringContaining("npm ci") }]);
});

const prompt = (text: string) => ({ type: "message", role: "user", text });
const refusedEdit = (n: number) =>
  call(
    "Edit",
    { file_path: "a.ts", old_string: `${n}`, new_string: "b" },
    "<tool_use_error>Read it first.</tool_use_error>",
    false,
  );

test.each<[string, (n: number) => Replayed | Replayed[]]>([
  ["refused calls of one batch", (n) => ({ ...refusedEdit(n), batch: "m1" })],
  ["cancelled calls", () => ({ ...denied(), status: "cancelled" })],
  ["declined calls", () => ({ ...denied(), status: "declined" })],
  ["calls that are still running", () => ({ ...denied(), status: "running" })],
  [
    "calls cancelled in words alone",
    (n) => fails(`make ${n}`, "<tool_use_error>Sibling tool call errored</tool_use_error>"),
  ],
  [
    "calls declined in words alone",
    (n) => fails(`gh pr merge ${n}`, "The user doesn't want to proceed with this tool use."),
  ],
  ["a call that a person asks for in new words each time", (n) => [prompt(`I changed key ${n}. Again`), denied()]],
])("says nothing of a dozen %s", (_name, make) => {
  expect(historyOf(times(12, make))).toEqual([]);
});

test("counts calls that ran at the same time once, and batch after batch as attempts", () => {
  const started = times(8, (n) => ({ type: "tool.started", call: `c${n}`, tool: "Edit" }));
  expect(historyOf([...started, ...times(8, (n) => ({ ...refusedEdit(n), call: `c${n}` }))])).toEqual([]);
  expect(historyOf(times(10, (n) => ({ ...refusedEdit(n), batch: `m${n >> 1}` })))).toEqual(["stuck same_error"]);
});

test.each<[string, (n: number) => Replayed[]]>([
  ["a loop's prompts", (n) => [{ type: "iteration.started", n }, prompt(`Attempt ${n}`)]],
  ["a hook's prompts", (n) => [prompt(`Stop hook feedback: ${n} checks fail`)]],
])("counts on through %s, until a person writes", (_name, prompts) => {
  const steps = times(4, (n) => [...prompts(n), denied()]);
  expect(historyOf(steps)).toEqual(["stuck repeating"]);
  expect(historyOf([...steps, prompt("I added the key"), denied()])).toEqual(["stuck repeating (cleared)"]);
});

test("warns of one error in iteration after iteration, until the command works", () => {
  const iteration = (n: number, last = fails("tool stats", "[FAIL] No logs folder")) => [
    { type: "iteration.started", n },
    ...times(30, (m) => edits(`${n}/${m}.ts`, n)),
    last,
  ];
  const open = (steps: Replayed[]) => replay(steps).state.open.map(({ level, summary }) => `${level}: ${summary}`);
  expect(open(times(2, iteration))).toEqual([]);
  expect(open(times(3, iteration))).toEqual([
    "warning: `tool stats` has failed with `[FAIL] No logs folder` in 3 iterations in a row.",
  ]);
  expect(open([...times(3, iteration), ...iteration(3, call("shell", { command: "tool stats" }, "4", true))])).toEqual(
    [],
  );
});

test("words a finding with relative paths and no tags", () => {
  const edit = (n: number) => ({
    ...refusedEdit(n),
    kind: "edit",
    input: { file_path: "/srv/shop/src/a.ts", old_string: `${n}` },
  });
  expect(findingsOf([{ type: "run.started", folder: "/srv/shop" }, ...times(4, edit)])[0]?.summary).toBe(
    "4 edits have failed with `Read it first.`, the latest being `Edit src/a.ts`.",
  );
});

test.each([
  ["once today's rules have raised it", 6],
  ["before they do", 3],
])("a dismissal under a released cause, made %s, holds for that problem alone", (_name, count) => {
  const note = { type: "finding.dismissed", reason: "repeating", cause: "1x2y3z" } as const;
  const steps = [...times(count, denied), { note, at: REPLAY_START + count * 5000 }, ...times(6, denied)];
  expect(replay(steps).run).toMatchObject({ state: "working", findings: [{ open: true, level: "stuck" }] });
  expect(replay([...steps, ...times(20, () => fails("npm ci", "npm error network"))]).run.state).toBe("stuck");
});
