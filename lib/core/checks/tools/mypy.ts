import { has, matches, total } from "../shared/lines";
import { numbered, type Reader, reading } from "../shared/reading";

const CLOSING = /^Found (\d{1,9}) errors? in \d+ files? \((?:checked \d+ source|errors prevented)/;

export const readMypy: Reader = (lines) => {
  const failed = total(lines, CLOSING);
  if (failed === null && !has(lines, /^Success: no issues found in \d+ source file/)) return null;
  const errors = matches(lines, /^(\S.*?\.pyi?)(?::\d+){0,4}: error: (.*)/);
  return reading({
    tool: "mypy",
    kind: "types",
    failed: failed ?? 0,
    failing: numbered(errors.map(([, file, message = ""]) => `${file}: ${message.replace("  [", " [")}`)),
    blocked: has(lines, /\(errors prevented further checking\)$/),
  });
};
