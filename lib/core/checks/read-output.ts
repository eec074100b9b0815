import { clip } from "@/lib/text/format";
import { readClosingCounts } from "./closing/counts";
import { readOwnTool } from "./own-tool";
import { linesByTask, splitPrefix } from "./prefixes";
import { plainLines, sum } from "./shared/lines";
import type { CheckReading, Reader } from "./shared/reading";
import { readBiome } from "./tools/biome";
import { readCargo } from "./tools/cargo";
import { readCtest } from "./tools/ctest";
import { readEslint } from "./tools/eslint";
import { readGoTest } from "./tools/go-test";
import { readGradle } from "./tools/gradle";
import { readJest } from "./tools/jest";
import { readMaven } from "./tools/maven";
import { readMocha } from "./tools/mocha";
import { readMypy } from "./tools/mypy";
import { readNodeTest } from "./tools/node-test";
import { readPlaywright } from "./tools/playwright";
import { readProve } from "./tools/prove";
import { readPytest } from "./tools/pytest";
import { readRuff } from "./tools/ruff";
import { readTap } from "./tools/tap";
import { readTsc } from "./tools/tsc";
import { readUnittest } from "./tools/unittest";
import { readVitest } from "./tools/vitest";

export type { CheckKind, CheckReading } from "./shared/reading";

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
  readGradle,
  readCtest,
  readProve,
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
    sure: alike.some((one) => one.sure),
  };
}

/** A runner with no reader of its own. */
function readAnyRunner(lines: string[]): CheckReading | null {
  const tap = readTap(lines);
  return tap?.sure ? tap : (readClosingCounts(lines) ?? tap);
}

/** The failures of a runner that came after a known one. What comes before may be a test's own log. */
function readLaterFailure(lines: string[]): CheckReading | null {
  const endsWithTap = /^(?:(?:not )?ok \d|#)/.test(lines.findLast((line) => line !== "") ?? "");
  const later = (endsWithTap ? readTap(lines) : null) ?? readClosingCounts(lines, { onlyLast: true });
  return later?.sure && later.failed ? later : null;
}

function readKnown(lines: string[]): CheckReading[] {
  const readings = READERS.flatMap((read) => read(lines) ?? []);
  if (readings.some((one) => one.failed)) return readings;
  const tests = readings.filter((one) => one.kind === "tests");
  if (tests.some((one) => one.passed !== 0)) {
    const later = tests.every((one) => one.passed !== null) && readLaterFailure(lines);
    return later ? [...readings, later] : readings;
  }
  const other = readAnyRunner(lines);
  // Where a known runner found no tests, only a full summary says that another found some.
  const counts =
    other && (tests.length === 0 || (other.tool === "summary" && other.sure && other.passed !== 0) || other.failed);
  return counts ? [other] : readings;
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
  const own = readKnown(rest);
  // Under a runner's own summary, "[worker] 3 passed, 1 failed" is a test's log.
  const isOneRun = own.some((one) => one.kind === "tests" && one.sure && one.passed);
  return [...own, ...readings.filter((one) => !isOneRun || one.tool !== "summary")];
}

/** The last result is cached, because the fold reads each step's output three times. */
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
