import fc from "fast-check";
import { expect, test } from "vitest";
import { replay } from "../fold/replay";
import { barePass, edit, judged, pytest, rejected, tests } from "../testing/verdicts";

const times = (count: number, make) => Array.from({ length: count }, (_, n) => make(n));
const size = (events) => JSON.stringify(replay(events).state.progress).length;
const pass = (n: number) => ({ name: `check ${n}`, ok: true });

test.each([
  ["5,000 verdicts", times(5000, (n) => judged(tests(n % 7))), 4000],
  ["10,000 failing names", [judged(tests(10_000, 20_000))], 9000],
  ["2,000 subjects", times(2000, (n) => rejected("review", "No", { subject: `s${n}` })), 40_000],
  ["2,000 checks", times(2000, (n) => judged({ ...pass(n), ok: false })), 40_000],
  ["2,000 metrics", times(2000, (n) => ({ type: "metric", name: `m${n}`, value: n })), 3000],
  ["500 commands", times(500, (n) => pytest(`pytest t${n}.py`, 1, [`t${n}.py::test`])), 13_000],
])("stays small after %s", (_name, events, most) => {
  expect(size(events)).toBeLessThan(most);
});

test.each([50, 1000])("a failure is not forgotten behind %i passing subjects", (count) => {
  const events = [
    rejected("review", "No", { subject: "first" }),
    ...times(count, (n) => ({ ...barePass, subject: `s${n}` })),
  ];
  expect(replay(events).run.verified).toBe(false);
  expect(replay([...events, { ...barePass, subject: "first" }]).run.verified).toBe(true);
});

test("one failure among 1,000 that were mended keeps a run from green, until a pass of everything", () => {
  const events = [judged(...times(1000, (n) => ({ ...pass(n), ok: false }))), judged(...times(1000, pass).slice(1))];
  expect(replay(events).run).toMatchObject({ verified: false, progress: { trend: "unknown" } });
  expect(replay([...events, barePass]).run.verified).toBe(true);
});

test("100 checks verify, go stale with an edit, and verify again", () => {
  const all = times(100, pass);
  expect(replay([judged(...all), edit(), judged(...all.slice(1))]).run.verified).toBe(false);
  expect(replay([judged(...all), edit(), judged(...all)]).run.verified).toBe(true);
});

test("a run is verified only if a model with no bounds agrees, and its memory survives JSON", () => {
  const check = fc.record({ name: fc.nat(40).map(String), ok: fc.nat(30).map((n) => n > 0) });
  const checks = fc.uniqueArray(check, { minLength: 1, maxLength: 41, size: "max", selector: (each) => each.name });
  const verdict = fc
    .tuple(checks, fc.nat(14))
    .map(([list, subject]) => ({ ...judged(...list), subject: `s${subject}` }));
  const event = fc.oneof({ arbitrary: verdict, weight: 12 }, fc.constant(edit()), fc.constant(barePass));
  fc.assert(
    fc.property(fc.array(event, { maxLength: 40, size: "max" }), (events) => {
      const validPass = new Map();
      replay(events, ({ progress }, index) =>
        expect(JSON.parse(JSON.stringify(progress)), `${index}`).toEqual(progress),
      );
      for (const each of events) {
        if (each.type !== "verdict") for (const key of validPass.keys()) validPass.set(key, false);
        else if (!each.checks) validPass.clear();
        else for (const { name, ok } of each.checks) validPass.set(`${each.subject} ${name}`, ok);
      }
      expect(!replay(events).run.verified || [...validPass.values()].every(Boolean)).toBe(true);
    }),
    { seed: 3, numRuns: 30 },
  );
});

test("a missed target is not forgotten behind other metrics", () => {
  const metrics = (count: number, value: number) =>
    times(count, (n) => ({ type: "metric", name: `m${n}`, value, target: 9 }));
  expect(replay([...metrics(20, 1), ...metrics(19, 9)]).run.progress.trend).toBe("unknown");
  expect(replay([...metrics(20, 1), ...metrics(20, 9)]).run.progress.trend).toBe("passing");
});
