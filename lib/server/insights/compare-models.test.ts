import { expect, test } from "vitest";
import { compareModels } from "./compare-models";

const runs = (model, verified, count, more = {}) =>
  Array.from({ length: count }, (_, index) => ({
    ...{ model, verified: index < verified, verdicts: 1, rounds: 1, costUsd: null, estimated: false, activeMs: null },
    ...more,
  }));

test.each([
  ["ranks nothing on four runs", [...runs("a", 0, 4), ...runs("b", 4, 4)], null, "Too few runs"],
  ["takes 4 of 5 against 2 of 5 for chance", [...runs("a", 2, 5), ...runs("b", 4, 5)], null, "could be chance"],
  ["names a clear leader", [...runs("a", 6, 20), ...runs("b", 18, 20)], "b", "most often"],
  ["does not count unjudged runs", [...runs("a", 0, 30, { verdicts: 0 }), ...runs("b", 20, 20)], null, "Too few"],
  ["does not rank against an unknown model", [...runs(null, 0, 20), ...runs("b", 20, 20)], null, "Nothing to"],
])("%s", (_name, attempts, leader, summary) => {
  expect(compareModels(attempts)).toMatchObject({ leader, summary: expect.stringContaining(summary) });
});

test("an unreported cost is left out of the median, not taken as zero", () => {
  const [record] = compareModels([...runs("a", 1, 3), ...runs("a", 1, 1, { costUsd: 4 })]).models;
  expect(record).toMatchObject({ runs: 4, costed: 1, medianCostUsd: 4, medianMs: null });
});
