import { type CheckReading, reading } from "../shared/reading";
import { type CountLine, type Outcome, readCountLine } from "./count-line";
import { failureNames } from "./names";
import { CLOSING_LINES, saysNoTests } from "./phrases";

/** Count lines that belong together. `end` is the index of the last, among the lines that are not blank. */
type Block = CountLine & { end: number; isWhole: boolean };

/** `passed` is null in a bare "2 tests failed" or "0 tests failed". */
type Totals = { passed: number | null; failed: number; skipped: number };
type Summary = Totals & { block: Block; sure: boolean };

/** One other line, such as "5 expect() calls", may stand between two lines of a summary. */
const WIDEST_GAP = 2;

/** A word that comes again starts the next summary. */
function blocksIn(lines: string[]): Block[] {
  const blocks: Block[] = [];
  for (const [end, text] of lines.entries()) {
    const read = readCountLine(text);
    if (!read) continue;
    const line = { ...read, end, isWhole: isWhole(read) };
    const last = blocks.at(-1);
    const repeats = line.counts.some(({ word }) => last?.counts.some((count) => count.word === word));
    if (last?.isRunning && line.isRunning) blocks[blocks.length - 1] = line;
    else if (!last || repeats || end - last.end > WIDEST_GAP || last.isWhole || line.isWhole) blocks.push(line);
    else {
      last.counts.push(...line.counts);
      last.namesTests ||= line.namesTests;
      last.end = end;
    }
  }
  return blocks;
}

/** Whether the line is a summary by itself: it says how many failed, and of how many. */
function isWhole({ counts }: CountLine): boolean {
  const gives = (outcome: Outcome) => counts.some((count) => count.outcome === outcome);
  return gives("failed") && (gives("total") || gives("passed"));
}

function summaryOf(block: Block): Summary | null {
  const given: Partial<Record<Outcome, number>> = {};
  for (const { outcome, n } of block.counts) if (outcome) given[outcome] = (given[outcome] ?? 0) + n;
  const { total, passed, skipped = 0 } = given;
  const sure = Object.keys(given).length > 1;
  const saysPassed = block.counts.some(({ word }) => word.startsWith("pass"));
  if (!block.namesTests && !saysPassed && (passed === undefined || given.failed === undefined)) return null;
  // "6 tests" alone may announce them.
  if (!sure && total && !block.saysOk) return null;
  const isAllKnown = block.counts.every(({ outcome }) => outcome);
  const failed =
    given.failed ?? (total && passed !== undefined && isAllKnown ? Math.max(0, total - passed - skipped) : 0);
  if (passed !== undefined) return { block, sure, passed, failed, skipped };
  if (total === undefined)
    return {
      block,
      sure,
      passed: failed === 0 && (given.failed === undefined || skipped > 0) ? 0 : null,
      failed,
      skipped,
    };
  // Some runners leave skipped tests out of their total.
  return { block, sure, passed: Math.max(0, total - failed - (skipped > total ? 0 : skipped)), failed, skipped };
}

/** Suites add up. A summary that repeats the sum so far is their grand total. */
function add(sum: Totals, next: Totals): Totals {
  const repeats =
    sum.failed === next.failed && (sum.passed === null || next.passed === null || sum.passed === next.passed);
  if (repeats) return { ...sum, passed: sum.passed ?? next.passed, skipped: Math.max(sum.skipped, next.skipped) };
  const passed = sum.passed === null && next.passed === null ? null : (sum.passed ?? 0) + (next.passed ?? 0);
  return { passed, failed: sum.failed + next.failed, skipped: sum.skipped + next.skipped };
}

const wordingOf = ({ block }: Summary) => block.counts.map(({ word }) => word.slice(0, 4)).join();

/**
 * The closing counts of any test runner, on one line ("12 examples, 1 failure") or several ("3 pass", "2 fail").
 * With `onlyLast`, summaries before the last are left out, for output in which another reader has found its own.
 */
export function readClosingCounts(all: string[], { onlyLast = false } = {}): CheckReading | null {
  // nextest quotes the summary of each failed test's own process, indented.
  const lines = all.filter((line) => line !== "" && !line.startsWith("    test result: "));
  const summaries = blocksIn(lines).flatMap((block) => summaryOf(block) ?? []);
  const isClosing = ({ block }: Summary) => block.end >= lines.length - CLOSING_LINES;
  const last = summaries.findLast((one) => one.sure || one.block.namesTests || isClosing(one));
  if (!last) {
    const none = { tool: "summary", kind: "tests", passed: 0, failed: 0, skipped: 0, sure: false } as const;
    return saysNoTests(lines) ? reading(none) : null;
  }
  // A test may log "3 passed, 1 failed" of something else. Another suite names its tests, or is worded like the last.
  const isSuite = (one: Summary) =>
    one.block.namesTests ? one.sure || isClosing(one) : one.sure && (!last.sure || wordingOf(one) === wordingOf(last));
  const suites: Totals[] = summaries.filter((one) => one === last || (!onlyLast && isSuite(one)));
  const { passed, failed, skipped } = suites.reduce(add);
  const failing = failureNames(lines, failed);
  return reading({ tool: "summary", kind: "tests", passed, failed, skipped, failing, sure: last.sure });
}
