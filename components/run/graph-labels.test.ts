import { expect, test } from "vitest";
import { labelsOf } from "./graph-labels";

const labels = (names: string[], width: number) => [...labelsOf(names.map((name) => ({ name, width }))).values()];
const IMPLEMENTERS = ["implement_backend", "implement_frontend", "implement_docs"];

test("three branches side by side keep their whole names", () => {
  expect(labels([...IMPLEMENTERS, "plan"], 103)).toEqual([
    ["implement_", "backend"],
    ["implement_", "frontend"],
    ["implement_", "docs"],
    ["plan"],
  ]);
});

test.each([
  [IMPLEMENTERS],
  [["runIntegrationTestsOnLinux", "runIntegrationTestsOnMac", "runIntegrationTestsOnWindows"]],
  [["pipeline.stage.worker.shard-001.run", "pipeline.stage.worker.shard-002.run"]],
  [
    [
      "a_long_shared_start_one_and_a_long_middle_1",
      "a_long_shared_start_one_and_a_long_middle_2",
      "a_long_shared_start_two",
    ],
  ],
  [["バックエンドとフロントエンドの実装その一", "バックエンドとフロントエンドの実装その二"]],
])("%j are told apart at any width", (names) => {
  for (const width of [59, 80, 103, 190]) {
    const shown = labels(names, width);
    expect(new Set(shown.map(String)).size).toBe(names.length);
    expect(Math.max(...shown.flat().map(({ length }) => length))).toBeLessThan(width / 7.5);
  }
});
