import { captures, has, matches, sum } from "../shared/lines";
import { numbered, type Reader, reading } from "../shared/reading";

const RULE = String.raw`([A-Z]{1,5}\d{3,4}|SyntaxError|[a-z]+(?:-[a-z]+)+):? (?:\[\*\] )?(.*)`;
const ON_ONE_LINE = new RegExp(String.raw`^(\S.*?\.(?:pyi?|ipynb|toml)):(?:cell \d+:)?\d+:\d+: ${RULE}`);
const ABOVE_ITS_PLACE = new RegExp(`^${RULE}`);
const PLACE = /^ *--> (\S.*?\.(?:pyi?|ipynb|toml)):/;
const CLOSING = /^Found (\d{1,9}) errors?(?: \(\d+ fixed, (\d{1,9}) remaining\))?\.$/;

export const readRuff: Reader = (lines) => {
  const names = lines.flatMap((line, index) => {
    const short = ON_ONE_LINE.exec(line);
    if (short) return [`${short[1]}: ${short[2]} ${short[3]}`];
    const file = PLACE.exec(line)?.[1];
    const rule = file ? ABOVE_ITS_PLACE.exec(lines[index - 1] ?? "") : null;
    return rule ? [`${file}: ${rule[1]} ${rule[2]}`] : [];
  });
  const closings = matches(lines, CLOSING);
  const unformatted = captures(lines, /^Would reformat: (.*)/).map((file) => `${file}: format`);
  // Other tools close with "Found 3 errors." too.
  const isRuff = closings.length > 0 && (names.length > 0 || closings.some((closing) => closing[2]));
  if (!isRuff && unformatted.length === 0 && !lines.includes("All checks passed!")) return null;
  return reading({
    tool: "Ruff",
    kind: "lint",
    passed: has(lines, /^warning: No Python files found/) ? 0 : null,
    failed: (isRuff ? sum(closings.map(([, found, remaining]) => remaining ?? found)) : 0) + unformatted.length,
    failing: [...numbered(names), ...unformatted],
  });
};
