import { captures, indentOf, total } from "../shared/lines";
import { type Reader, reading } from "../shared/reading";

/** TAP lists a test's children before it, indented. A parent that failed through them is not a failure of its own. */
function tapFailures(lines: string[]): string[] {
  const names: string[] = [];
  let lastIndent = -1;
  for (const line of lines) {
    const name = /^ *not ok \d+ - (.*)/.exec(line)?.[1];
    if (name === undefined || / # (?:TODO|SKIP)/.test(name)) continue;
    if (indentOf(line) >= lastIndent) names.push(name);
    lastIndent = indentOf(line);
  }
  return names;
}

export const readNodeTest: Reader = (lines) => {
  const count = (word: string) => total(lines, new RegExp(`^[#ℹ] ${word} (\\d{1,9})$`));
  const passed = count("pass");
  const failed = count("fail");
  // Other TAP producers close with "# pass" and "# fail" too.
  if (passed === null || failed === null || count("cancelled") === null) return null;
  const recap = lines.indexOf("✖ failing tests:");
  const spec = captures(lines.slice(recap + 1), /^ *✖ (.*) \([\d.]+ms\)$/);
  const failing = spec.length > 0 ? spec : tapFailures(lines);
  return reading({
    tool: "node:test",
    kind: "tests",
    passed,
    failed: failed + (count("cancelled") ?? 0),
    skipped: (count("skipped") ?? 0) + (count("todo") ?? 0),
    failing,
    // A file that cannot load is reported as one test, named after the file.
    blocked: failing.some((name) => /^\S+\.[cm]?[jt]sx?$/.test(name)),
  });
};
