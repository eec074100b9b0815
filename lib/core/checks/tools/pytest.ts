import { captures, has, tally } from "../shared/lines";
import { type Reader, reading } from "../shared/reading";

const CLOSING =
  /^(?:=+ )?(no tests ran|\d+ (?:failed|passed|skipped|deselected|xfailed|xpassed|errors?|warnings?)(?:, \d+ [a-z ]+)*) in [\d.]+ ?s(?:econds)?(?: \([\d:]+\))?(?: =+)?$/;

export const readPytest: Reader = (lines) => {
  const closings = captures(lines, CLOSING);
  if (closings.length === 0) return null;
  const summarised = captures(lines, /^(?:FAILED|ERROR) ([^\s:]+(?:\.py|::.+?))(?: - .*)?$/);
  const verbose = captures(lines, /^([^\s:]+::.+?) (?:FAILED|ERROR)\b/);
  const headed = captures(lines, /^_{3,} (?:ERROR (?:collecting|at \w+ of) )?(\S.*?) _{3,}$/);
  return reading({
    tool: "pytest",
    kind: "tests",
    passed: tally(closings, "passed", "xpassed"),
    failed: tally(closings, "failed", "error", "errors"),
    skipped: tally(closings, "skipped", "xfailed"),
    failing: [summarised, verbose, headed].find((names) => names.length > 0),
    blocked: has(lines, /^!+ Interrupted: \d+ errors? during collection|^_+ ERROR collecting /),
  });
};
