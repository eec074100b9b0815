export type Outcome = "total" | "passed" | "failed" | "skipped";

/** One number in a line, and the word that says what it counts. `outcome` is null for assertions, files and the like. */
export interface Count {
  word: string;
  outcome: Outcome | null;
  n: number;
}

export interface CountLine {
  counts: Count[];
  /** It has a word such as "tests" or "examples". */
  namesTests: boolean;
  /** It has a word such as "OK", beside its counts. */
  saysOk: boolean;
  /** A running total, which replaces the one before it. */
  isRunning: boolean;
}

const TESTS = "test tests example examples spec specs runs scenario scenarios doctest doctests properties property";
const WORDS: Record<Outcome, string> = {
  total: `${TESTS} total`,
  passed: "passed passing pass passes succeeded success successes successful ok",
  failed: "failed failing fail fails failure failures error errors errored exception exceptions timeout crashed broken",
  skipped: "skipped skip skips pending pendings ignored excluded todo disabled omissions incomplete undefined xfail",
};
const OUTCOMES = new Map(
  Object.entries(WORDS).flatMap(([outcome, words]) => words.split(" ").map((word) => [word, outcome as Outcome])),
);
const TEST_NOUNS = new Set(TESTS.split(" "));
/** All else that may stand around the counts. Any other word makes it a sentence that happens to hold numbers. */
const FILLER = new Set(
  "all result results summary finished completed ran run executed case cases status done".split(" "),
);

const LONGEST_LINE = 200;
const WORTH_READING = /pass|fail|test|spec|example|skip|error|ok|total|succe|pending|ignored|todo|timeout|scenario/;

type Rewrite = [RegExp, (...groups: string[]) => string];

/** Lines that give the totals so far, again and again. */
const RUNNING_TOTALS: Rewrite[] = [
  // Dart and Flutter: "00:01 +3 ~1 -2: Some tests failed."
  [
    /^\d\d:\d\d \+(\d+)(?: ~(\d+))?(?: -(\d+))?: (?:all (?:other )?tests (?:passed|skipped)|some tests failed).*/,
    (passed, skipped = "0", failed = "0") => `${passed} tests passed, ${skipped} skipped, ${failed} failed`,
  ],
  // Karma: "Chrome 120 (Linux): Executed 5 of 6 (2 FAILED) (skipped 1)"
  [
    /^.*: executed (\d+) of \d+(?: \((\d+) failed\))?(?: \(skipped (\d+)\))?.*/,
    (ran, failed = "0", skipped = "0") =>
      `${Math.max(0, Number(ran) - Number(failed))} tests passed, ${skipped} skipped, ${failed} failed`,
  ],
];

/** Other ways to say a count, and what is no count: log levels, times and percentages. */
const IDIOMS: Rewrite[] = [
  [
    /^\[(?:info|warn|error|success|doctest)\]|\bduration\b.*|\b\d+% ?(?:tests )?(?:passed)?|\(\d+ excluded\)/g,
    () => "",
  ],
  [/(?:\b(?:in|after) )?\b\d[\d.]* ?(?:\([\d.]+\) )?(?:[mµn]?s|m|secs?|seconds?|minutes?)\b/g, () => ""],
  [/\b(?:expected|known) fail\w*|failed as expected/g, () => "xfail"],
  [/unexpected pass\w*|timed out|uncaught exceptions?|unhandled rejections?|hooks? failed/g, () => "broken"],
  [/ occurred outside of examples| between tests| locally/g, () => ""],
  // Zig counts its build steps first. Bazel and nextest begin with how many of the tests they got to.
  [/^build summary: .*?(?=\b\d+\/\d+ tests)|executed \d+ out of \d+ tests?:|\b\d+\/\d+ (?=tests? run:)/, () => ""],
  [
    /\b(\d+)(?:\/| (?:out )?of )(\d+) tests? (passed|failed)/,
    (some, all, outcome) => `${all} tests, ${some} ${outcome}`,
  ],
  // Swift Testing
  [
    /test run with (\d+) tests?(?: in \d+ suites?)? (?:passed.*|failed +with (\d+) issues?.*)/,
    (all, failed = "0") => `${all} tests, ${failed} failed`,
  ],
];

const rewrite = (line: string, [pattern, say]: Rewrite) => line.replace(pattern, (_all, ...groups) => say(...groups));
const isNumber = (token: string | undefined) => /^\d{1,9}$/.test(token ?? "");
const isKnown = (word: string) => OUTCOMES.has(word) || FILLER.has(word);
const isVerdict = (word: string) => (OUTCOMES.get(word) ?? "total") !== "total";

function countOf(n: string, words: string[]): Count {
  // In "Passed: Total 6", the first word is a verdict on them all.
  if (words.at(-1) === "total") return { word: "total", outcome: "total", n: Number(n) };
  const word =
    words.find((each) => !isKnown(each)) ?? words.findLast(isVerdict) ?? words.find((each) => OUTCOMES.has(each));
  return { word: word ?? "", outcome: OUTCOMES.get(word ?? "") ?? null, n: Number(n) };
}

/** "3 passed", "Passed: 3" or "[ PASSED ] 3 tests". Null if the phrase has words that are no part of a count. */
function countsInPhrase(tokens: string[]): Count[] | null {
  const numbers = tokens.filter(isNumber);
  const gaps: string[][] = [[]];
  for (const token of tokens) {
    if (isNumber(token)) gaps.push([]);
    else gaps.at(-1)?.push(token);
  }
  if (gaps.some((words) => words.filter((word) => !isKnown(word)).length > 2)) return null;
  if (isNumber(tokens.at(-1))) return numbers.map((n, index) => countOf(n, gaps[index] ?? []));
  const [lead = [], ...rest] = gaps;
  if (!lead.every(isKnown)) return null;
  return numbers.map((n, index) => countOf(n, [...(index === 0 ? lead : []), ...(rest[index] ?? [])]));
}

/** The counts in a line that holds nothing else. Null for any other line. */
export function readCountLine(whole: string): CountLine | null {
  // A line that ends with a colon heads a list, and its count comes again below.
  if (whole.length > LONGEST_LINE || !/\d/.test(whole) || whole.endsWith(":")) return null;
  const lower = whole.toLowerCase().trim();
  if (!WORTH_READING.test(lower) && !lower.includes("executed")) return null;
  const totals = RUNNING_TOTALS.reduce(rewrite, lower);
  const line = IDIOMS.reduce(rewrite, totals).replace(/(?<=\d),(?=\d{3}\b)/g, "");
  // "92/100 passed" is a score, and may be a pass. Quotes and underscores belong to code or data.
  if (/\d(?:[/.:]| of )\d|["'`_]/.test(line)) return null;
  const phrases = line
    .split(/[,;|()/!]|\b(?:and|with|across|containing)\b/)
    .map((phrase): string[] => phrase.match(/[a-z]+|\d+/g) ?? []);
  const counts: Count[] = [];
  for (const tokens of phrases) {
    const found = countsInPhrase(tokens);
    if (!found) return null;
    counts.push(...found);
  }
  // In "18 steps (2 failed)", what failed is not tests.
  if (!counts[0]?.outcome && !counts.some(({ outcome }) => outcome === "total")) return null;
  const words = phrases.flat();
  return {
    counts,
    namesTests: words.some((word) => TEST_NOUNS.has(word)),
    saysOk: words.some((word) => OUTCOMES.get(word) === "passed"),
    isRunning: totals !== lower,
  };
}
