import { clip } from "@/lib/protocol/text";
import { plainLines, sum } from "./lines";
import { readOwnTool } from "./own-tool";
import { linesByTask, splitPrefix } from "./prefixes";
import type { CheckReading, Reader } from "./reading";
import { readTestSummary } from "./test-summary";
import { readBiome } from "./tools/biome";
import { readCargo } from "./tools/cargo";
import { readEslint } from "./tools/eslint";
import { readGoTest } from "./tools/go-test";
import { readJest } from "./tools/jest";
import { readMaven } from "./tools/maven";
import { readMocha } from "./tools/mocha";
import { readMypy } from "./tools/mypy";
import { readNodeTest } from "./tools/node-test";
import { readPlaywright } from "./tools/playwright";
import { readPytest } from "./tools/pytest";
import { readRuff } from "./tools/ruff";
import { readTsc } from "./tools/tsc";
import { readUnittest } from "./tools/unittest";
import { readVitest } from "./tools/vitest";

export type { CheckKind, CheckReading } from "./reading";

const READERS: Reader[] = [
  readVitest,
  readJest,
  readNodeTest,
  readMocha,
  readPlaywright,
  readPytest,
  readUnittest,
  readGoTest,
  readCargo,
  readMaven,
  readTsc,
  readMypy,
  readEslint,
  readBiome,
  readRuff,
];

/** One command can run several tools, as `eslint . && vitest run` does. */
function combine(readings: CheckReading[]): CheckReading | null {
  const lead = readings.find((one) => one.failed) ?? readings[0];
  if (!lead) return null;
  // A test runner's output may quote a compiler's, and one tool's clean result says nothing of another's counts.
  const alike = readings.filter((one) => (one.kind === "tests") === (lead.kind === "tests"));
  if (alike.length === 1) return lead;
  const add = (key: "passed" | "failed" | "skipped") =>
    alike.every((one) => one[key] !== null) ? sum(alike.map((one) => one[key] ?? 0)) : null;
  return {
    tool: lead.tool,
    kind: lead.kind,
    passed: add("passed"),
    failed: add("failed"),
    skipped: add("skipped"),
    failing: alike.flatMap((one) => one.failing),
    blocked: alike.some((one) => one.blocked),
    complete: alike.every((one) => one.complete),
  };
}

function readKnown(lines: string[]): CheckReading[] {
  const readings = READERS.flatMap((read) => read(lines) ?? []);
  const summary = readings.some((one) => one.kind === "tests" || one.failed) ? null : readTestSummary(lines);
  return summary ? [summary] : readings;
}

/** Two packages may have a test of the same name, so each failure carries its task's. */
function readTasks(lines: string[]): CheckReading[] {
  const read = new Set<string | undefined>();
  const readings = [...linesByTask(lines)].flatMap(([task, own]) =>
    readKnown(own).map((one) => {
      read.add(task);
      return { ...one, failing: one.failing.map((name) => clip(`${task}: ${name}`, 200)) };
    }),
  );
  const rest = read.size === 0 ? lines : lines.filter((line) => !read.has(splitPrefix(line)?.task));
  return [...readKnown(rest), ...readings];
}

/** The fold asks about one step's output three times over. */
let last: { output: string; known: CheckReading | null } = { output: "", known: null };

/**
 * Counts and failing names from a check's output, or null when no known tool wrote it. Pass `failed` when the check is
 * known to have failed: then `file:line: message` lines and a closing count are read from any tool.
 */
export function readCheckOutput(output: string, { failed = false } = {}): CheckReading | null {
  if (output.trim() === "") return null;
  if (output !== last.output) last = { output, known: combine(readTasks(plainLines(output))) };
  return last.known ?? (failed ? readOwnTool(plainLines(output)) : null);
}
