import { captures, has, matches, sum } from "../shared/lines";
import { numbered, type Reader, reading } from "../shared/reading";

/** A module's totals. The line for one test class goes on with its time. */
const TOTALS =
  /^(?:\[\w+\] )?Tests run: (\d{1,9}), Failures: (\d{1,9}), Errors: (\d{1,9}), Skipped: (\d{1,9})(?:, Flakes: \d+)?$/;

function compileErrors(lines: string[]): string[] {
  // Maven prints each error twice.
  const distinct = [...new Set(lines)];
  const errors = matches(distinct, /^\[ERROR\] (\S.*?\.(?:java|kt|scala)): ?[[(]\d+, ?\d+[\])] (.*)/);
  return numbered(errors.map(([, path = "", message]) => `${path.split(/[\\/]/).at(-1)}: ${message}`));
}

function failedTests(lines: string[]): string[] {
  const recap = captures(lines, /^\[ERROR\] {3}([\w$]+(?:[.>][\w$]+)+)/);
  if (recap.length > 0) return numbered(recap);
  const older = matches(lines, /^(?:Failed tests: )? {2}([\w$[\]]+)\([\w$.]*?([\w$]+)\)(?::|$)/);
  return older.map(([, test, owner]) => `${owner}.${test}`);
}

export const readMaven: Reader = (lines) => {
  if (has(lines, /^\[ERROR\] (?:COMPILATION ERROR|Failed to execute goal .*Compilation failure)/)) {
    const failing = compileErrors(lines);
    return reading({ tool: "Maven", kind: "build", failed: Math.max(1, failing.length), failing, blocked: true });
  }
  const totals = matches(lines, TOTALS);
  const noTests = has(lines, /^\[INFO\] (?:No tests to run|Tests are skipped)\.$/);
  if (totals.length === 0 && !noTests) {
    return has(lines, /^\[INFO\] BUILD SUCCESS$/) ? reading({ tool: "Maven", kind: "build" }) : null;
  }
  const column = (index: number) => sum(totals.map((row) => row[index]));
  const failed = column(2) + column(3);
  return reading({
    tool: "Maven",
    kind: "tests",
    passed: Math.max(0, column(1) - failed - column(4)),
    failed,
    skipped: column(4),
    failing: failedTests(lines),
  });
};
