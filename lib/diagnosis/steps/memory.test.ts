import { expect, test } from "vitest";
import { replay } from "../replay";
import { edits, fails, findingsOf, historyOf, pytestFailing, reads, times } from "./scripted-steps";

const denied = () => fails("git push", "fatal: Permission denied");

test("stays small, and plain JSON, through a long run of long texts", () => {
  const long = "word ".repeat(400);
  const steps = times(200, (n) => [edits(`${long}.ts`, n), fails(`./try${n % 9} ${long}`, `Error: ${n % 9} ${long}`)]);
  const memory = replay(steps.map((step) => ({ ...step, id: crypto.randomUUID() }))).state.steps;
  expect(JSON.stringify(memory).length).toBeLessThan(15_000);
  expect(JSON.parse(JSON.stringify(memory))).toStrictEqual(memory);
});

test("gives one finding for a loop that trips several rules", () => {
  const red = fails("pytest", pytestFailing(["test_a"]));
  const steps = times(20, () => [edits("a.py", "two", "one"), red, edits("a.py", "one", "two"), red, red, red, red]);
  expect(historyOf(steps).filter((line) => line.startsWith("stuck"))).toHaveLength(1);
});

test("keeps the cause when the trouble comes back, so that a dismissal holds", () => {
  const steps = [...times(5, denied), ...times(5, (n) => reads(`${n}.ts`)), edits("a.ts", 1), ...times(5, denied)];
  const causeAfter = (count: number) => replay(steps.slice(0, count)).state.open[0]?.cause ?? "none";
  const dismissal = { note: { type: "finding.dismissed", reason: "repeating", cause: causeAfter(5) }, at: 0 };
  expect(causeAfter(11)).toBe("none");
  expect(findingsOf([dismissal, ...steps]).at(-1)).toMatchObject({ open: true, level: "stuck" });
  expect(replay([dismissal, ...steps]).run.state).toBe("working");
  expect(replay(steps).run.state).toBe("stuck");
});

test("moves on to a new trouble once the old one has gone", () => {
  const steps = [...times(5, denied), ...times(20, () => fails("npm ci", "npm error network timeout"))];
  expect(findingsOf(steps).filter(({ open }) => open)).toMatchObject([{ summary: expect.stringContaining("npm ci") }]);
});
