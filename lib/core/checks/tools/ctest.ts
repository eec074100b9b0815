import { captures, matches, sum } from "../shared/lines";
import { type Reader, reading } from "../shared/reading";

export const readCtest: Reader = (lines) => {
  const closings = matches(lines, /^\d+% tests passed(?:, (\d{1,9}) tests? failed)? out of (\d{1,9})$/);
  if (closings.length === 0) return null;
  const failed = sum(closings.map(([, count]) => count));
  // CTest counts a skipped test as passed, and leaves a disabled one out of its total.
  const skipped = captures(lines, /^\s+\d+ - (.*) \(Skipped\)/).length;
  return reading({
    tool: "CTest",
    kind: "tests",
    passed: Math.max(0, sum(closings.map(([, , all]) => all)) - failed - skipped),
    failed,
    skipped,
    failing: captures(lines, /^\s+\d+ - (.*?) \((?!Skipped|Disabled)[A-Z][\w ]*\)/),
  });
};
