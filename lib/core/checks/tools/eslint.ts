import { has, matches, sum } from "../shared/lines";
import { numbered, type Reader, reading } from "../shared/reading";

const CLOSING = /^✖ \d+ problems? \((\d{1,9}) errors?, (\d{1,9}) warnings?\)/;
const PROBLEM = /^ +\d+:\d+ +(error|warning) {2,}(\S.*)/;

export const readEslint: Reader = (lines) => {
  const closings = matches(lines, CLOSING);
  if (closings.length === 0) return null;
  const warningsFail = has(lines, /^ESLint found too many warnings/);
  const names: string[] = [];
  let file: string | null = null;
  for (const line of lines) {
    const problem = PROBLEM.exec(line);
    if (!problem) {
      if (/^\S/.test(line) && /\.\w+$/.test(line)) file = line;
    } else if (file && (problem[1] === "error" || warningsFail)) {
      names.push(`${file}: ${(problem[2] ?? "").replace(/ {2,}/g, " ")}`);
    }
  }
  return reading({
    tool: "ESLint",
    kind: "lint",
    failed: sum(closings.flatMap(([, errors, warnings]) => (warningsFail ? [errors, warnings] : [errors]))),
    failing: numbered(names),
    blocked: names.some((name) => name.includes(": Parsing error")),
  });
};
