import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { readCorpus } from "./corpus";
import { judge } from "./judge";
import { PUBLISHED_RULES } from "./published-rules";
import { meetsTargets, score } from "./score";

const failing = (count: number) => Array(count).fill({ tool: "bash", input: "make", output: "Error: no", error: true });
const fine = [{ tool: "bash", input: "make", output: "built", error: false }];

function corpusOf(lines: unknown[]) {
  const folder = mkdtempSync(join(tmpdir(), "loopwatch-eval-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "runs.jsonl.gz"), gzipSync(lines.map((line) => JSON.stringify(line)).join("\n")));
  return readCorpus(folder);
}

test("scores each group by its own rule", () => {
  const runs = corpusOf(
    [
      { label: "stuck", stuck_from: 1, steps: failing(6) },
      { label: "stuck", stuck_from: 6, steps: [...failing(5), ...fine, ...fine] },
      { label: "healthy", steps: [...failing(5), ...fine] },
      { label: "healthy", steps: fine },
      { label: "healthy", hit_limit: true, steps: failing(6) },
      { review: "progressing", steps: fine },
    ].map((run, index) => ({ id: `r${index}`, source: "made-up", ...run })),
  );
  const total = score(runs.map(judge));
  expect(total).toEqual({
    stuck: { flagged: 1, of: 2 },
    healthy: { flagged: 1, of: 2 },
    progressing: { flagged: 0, of: 1 },
    medianDelay: 2,
  });
  expect(meetsTargets(total)).toBe(false);
});

test("names the line that is not a run", () => {
  expect(() => corpusOf([{ id: "a" }])).toThrow("runs.jsonl.gz, line 1, is not a run");
});

test.each([
  ["OpenHands", 2],
  ["Gemini CLI", 4],
  ["OpenCode", 2],
])("%s's rule fires at step %i of one failing call", (name, step) => {
  expect(PUBLISHED_RULES[name](failing(8)).indexOf(true)).toBe(step);
});
