import { captures, has, tally } from "../shared/lines";
import { type Reader, reading } from "../shared/reading";

const NOT_A_TEST = /^(?:Console$|Validation Warning|Deprecation Warning|Cannot log after)/;

export const readJest: Reader = (lines) => {
  const tests = captures(lines, /^Tests: +((?:\d+ [a-z]+, )*\d+ total)$/);
  if (tests.length === 0 && !has(lines, /^No tests found(?:, exiting with code| related to)/)) return null;
  const unloaded = new Set<string>();
  const failing: string[] = [];
  let file = "A test file";
  for (const line of lines) {
    file = /^ ?FAIL +(\S.*?)(?: \([\d.]+ m?s\))?$/.exec(line)?.[1] ?? file;
    const name = /^ {2}● (.+)/.exec(line)?.[1];
    if (name === "Test suite failed to run") unloaded.add(file);
    else if (name && !NOT_A_TEST.test(name)) failing.push(name);
  }
  const failed = tally(tests, "failed");
  const failedFiles = tally(captures(lines, /^Test Suites: (.*)/), "failed");
  const brokenFiles = Math.max(unloaded.size, failed === 0 ? failedFiles : 0);
  return reading({
    tool: "Jest",
    kind: "tests",
    passed: tally(tests, "passed"),
    failed: failed + brokenFiles,
    skipped: tally(tests, "skipped", "todo"),
    failing: [...unloaded, ...failing],
    blocked: brokenFiles > 0,
  });
};
