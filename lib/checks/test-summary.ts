import { type Reader, reading } from "./reading";

const CLOSING_LINES = 8;
const COUNT = /\b(\d{1,9}) (?:tests? (?=pass|fail|skip))?([a-z]+)|\b([a-z]+) ?[:=] {0,9}(\d{1,9})\b/g;
const NONE =
  /^(?:no (?:tests?|specs?) (?:were )?(?:found|ran|run|executed|to run)|(?:ran|running|executed|collected) 0 (?:tests|items))$/;
/** All that may stand around the counts. Any other word makes it a sentence that happens to hold numbers. */
const FILLER =
  /\b(?:tests?|results?|summary|finished|completed|ok|passed|failed|success|in|with|and|seconds?|m?s)\b|[^a-z]/g;

const WORDS = {
  total: /^(?:tests?|examples?|specs?|runs?|total)$/,
  passed: /^(?:passed|passing|pass)$/,
  failed: /^(?:failed|failing|fail|failures?|errors?|exceptions?)$/,
  skipped: /^(?:skipped|skips|pending|ignored|excluded)$/,
};

type Counts = Partial<Record<keyof typeof WORDS, number>>;

function countsIn(line: string): Counts | null {
  if (NONE.test(line)) return { passed: 0 };
  // "92/100 passed" is a score, and may be a pass.
  if (/\d(?:\/| of )\d/.test(line) || line.replace(COUNT, "").replace(FILLER, "") !== "") return null;
  const counts: Counts = {};
  for (const [, before, noun, label, after] of line.matchAll(COUNT)) {
    for (const key of ["total", "passed", "failed", "skipped"] as const) {
      if (WORDS[key].test(noun ?? label ?? "")) counts[key] = (counts[key] ?? 0) + Number(before ?? after);
    }
  }
  return counts.passed !== undefined || (counts.total !== undefined && counts.failed !== undefined) ? counts : null;
}

/** The closing line of a test runner that has no reader of its own: "12 examples, 1 failure". */
export const readTestSummary: Reader = (lines) => {
  const found = lines
    .filter((line) => line !== "")
    .slice(-CLOSING_LINES)
    .map((line) => line.toLowerCase().replace(/^\W{0,80}(?:(?:results?|summary|tests? finished): )?/, ""))
    .flatMap((line) => countsIn(line.replace(/[\s.!=]{1,80}$/, "")) ?? []);
  // Of several suites' lines, one that failed counts first, and one that ran nothing last.
  const counts = found.findLast((one) => one.failed) ?? found.findLast((one) => one.passed ?? one.total) ?? found[0];
  if (!counts) return null;
  const { total = 0, failed = 0, skipped = 0 } = counts;
  const passed = counts.passed ?? Math.max(0, total - failed - skipped);
  return reading({ tool: "summary", kind: "tests", passed, failed, skipped });
};
