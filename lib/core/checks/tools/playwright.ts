import { has, tally } from "../shared/lines";
import { type Reader, reading } from "../shared/reading";

const COUNT = /^ {2}(\d{1,9} (?:failed|flaky|skipped|interrupted|did not run|passed \([\d.]+\w+\)))$/;

export const readPlaywright: Reader = (lines) => {
  if (has(lines, /^Error: No tests found\.?$/)) {
    const blocked = has(lines, /^(?:\w+Error: |Error: (?!No tests found))/);
    return reading({ tool: "Playwright", kind: "tests", passed: 0, failed: blocked ? 1 : 0, skipped: 0, blocked });
  }
  const counts: string[] = [];
  const failing: string[] = [];
  let listsFailures = false;
  for (const line of lines) {
    const count = COUNT.exec(line)?.[1];
    if (count) counts.push(count);
    if (listsFailures && /^ {4}\S.* › /.test(line)) {
      failing.push(line.replace(/:\d+:\d+ ›/, " ›").split(" ─")[0] ?? line);
    } else listsFailures = /failed|interrupted/.test(count ?? "");
  }
  const isPlaywright =
    failing.length > 0 || has(lines, /^Running \d+ tests? using \d+ worker|^ {2}\d+ passed \([\d.]+\w+\)$/);
  if (counts.length === 0 || !isPlaywright) return null;
  return reading({
    tool: "Playwright",
    kind: "tests",
    passed: tally(counts, "passed", "flaky"),
    failed: tally(counts, "failed", "interrupted"),
    skipped: tally(counts, "skipped", "did"),
    failing,
  });
};
