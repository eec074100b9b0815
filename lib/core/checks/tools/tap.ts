import { has, matches, total } from "../shared/lines";
import { numbered, type Reader, reading } from "../shared/reading";

const RESULT = /^(not )?ok \d{1,9}\b(?: -)? ?(.*)/;
const NOT_RUN = /(?:^| )# (?:skip|todo)/i;

/** The Test Anything Protocol, as from bats or tape. Without the whole of it, only its failures are known. */
export const readTap: Reader = (lines) => {
  const planned = total(lines, /^1\.\.(\d{1,9})(?: #.*)?$/);
  const results = matches(lines, RESULT);
  const ran = results.filter(([, , name = ""]) => !NOT_RUN.test(name));
  const names = ran.flatMap(([, not, name = ""]) =>
    not ? name.replace(/ (?:# time=.*|in \d+ms)$/, "") || "A test with no name" : [],
  );
  const bailed = (planned !== null || results.length > 0) && has(lines, /^Bail out!/);
  const failed = Math.max(names.length, Number(bailed));
  const isWhole = planned === results.length;
  if (!isWhole && failed === 0) return null;
  const counts = isWhole ? { passed: ran.length - names.length, skipped: results.length - ran.length } : {};
  return reading({ tool: "TAP", kind: "tests", ...counts, failed, failing: numbered(names), sure: isWhole });
};
