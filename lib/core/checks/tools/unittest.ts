import { captures, matches, sum, total } from "../shared/lines";
import { type Reader, reading } from "../shared/reading";

export const readUnittest: Reader = (lines) => {
  const ran = total(lines, /^Ran (\d{1,9}) tests? in [\d.]+s$/);
  const closings = captures(lines, /^((?:OK|FAILED|NO TESTS RAN)(?: \([a-z =,\d]+\))?)$/);
  if (ran === null || (closings.length === 0 && ran > 0)) return null;
  const pairs = closings.flatMap((closing) => [...closing.matchAll(/(?:\(|, )([a-z ]+)=(\d{1,9})/g)]);
  const count = (...words: string[]) => sum(pairs.filter(([, word]) => words.includes(word ?? "")).map(([, , n]) => n));
  const failed = count("failures", "errors", "unexpected successes");
  const skipped = count("skipped", "expected failures");
  const entries = matches(lines, /^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\S+) \(([\w.]+)\)(.*)/);
  // Python 3.11 began to repeat the test's name inside the brackets.
  const failing = entries.map(([, test, owner = "", subtest]) =>
    owner.endsWith(`.${test}`) ? `${owner}${subtest}` : `${owner}.${test}${subtest}`,
  );
  return reading({
    tool: "unittest",
    kind: "tests",
    passed: Math.max(0, ran - failed - skipped),
    failed,
    skipped,
    ran: Math.max(0, ran - skipped),
    failing,
    blocked: failing.some((name) => name.includes("loader._FailedTest")),
  });
};
