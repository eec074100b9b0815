import { captures, has, tally } from "../shared/lines";
import { type Reader, reading } from "../shared/reading";

export const readVitest: Reader = (lines) => {
  const tests = captures(lines, /^ *Tests {2}(no tests|\d+ [a-z].*\(\d+\))$/);
  if (tests.length === 0 && !has(lines, /^No test files found, exiting with code/)) return null;
  const unloaded = new Set(captures(lines, /^ ?FAIL {2}(\S.*?) \[ .* \]$/));
  const failing = captures(lines, /^ ?FAIL {2}(\S.* > .*)/);
  const failed = tally(tests, "failed");
  const failedFiles = tally(captures(lines, /^ *Test Files {2}(.*)/), "failed");
  const brokenFiles = Math.max(unloaded.size, failed === 0 ? failedFiles : 0);
  const unhandled = tally(captures(lines, /^ +Errors {2}(.*)/), "error", "errors");
  return reading({
    tool: "Vitest",
    kind: "tests",
    passed: tally(tests, "passed", "expected"),
    failed: failed + brokenFiles + unhandled,
    skipped: tally(tests, "skipped", "todo"),
    ran: tally(tests, "passed", "expected", "failed"),
    failing: [...unloaded, ...failing.map((name) => name.replaceAll(" > ", " › "))],
    blocked: brokenFiles > 0,
  });
};
