import { has, matches, sum, total } from "../shared/lines";
import { type Reader, reading } from "../shared/reading";

export const readProve: Reader = (lines) => {
  const ran = total(lines, /^Files=\d+, Tests=(\d{1,9}), /);
  if (ran === null) return null;
  const files = matches(lines, /^(\S+) +\(Wstat: (\d+) .*Failed: (\d{1,9})\)$/);
  const broken = files.filter(([, , status, failed]) => status !== "0" || failed !== "0");
  const failedTests = sum(broken.map(([, , , failed]) => failed));
  // A file that dies or misses its plan fails with no failed test.
  const failed = Math.max(failedTests, broken.length, Number(has(lines, /^Result: FAIL$/)));
  const failing = broken.map(([, file = ""]) => file);
  return reading({ tool: "prove", kind: "tests", passed: Math.max(0, ran - failedTests), failed, ran, failing });
};
