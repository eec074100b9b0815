import { captures, matches } from "./shared/lines";
import { numbered, type Reader, reading } from "./shared/reading";

const LOCATED = /^((?:[A-Za-z]:)?[^\s:]*[./][^\s:]+):\d+(?::\d+)?:? +(\S.*)/;
const NOT_A_FAILURE = /^(?:warning|note|info|hint|help)\b|^in [\w<]+>?$|^\w*Warning: /i;
const NOUN = "(?:errors?|problems?|violations?|issues?|failures?|offen[cs]es?|findings?|failed|failing)";
const COUNT_FIRST = new RegExp(`(?:^|[ (])(\\d{1,9}|\\d{1,3}(?:,\\d{3}){1,2}) (?:[a-z]+(?<!passed) )?${NOUN}\\b`, "i");
const COUNT_LAST = new RegExp(`\\b${NOUN}(?: found)? ?[:=] ?(\\d{1,9})(?:$|[,. ])`, "i");
const MARKED = /^ {0,8}(?:\[?FAIL(?:ED)?\]?:?|not ok \d{1,9}(?: -)?|[✗✘❌]) +(\S.*)/;
const SCORE = /\b(\d{1,9})(?:\/| (?:out )?of )(\d{1,9}) (?:[a-z]{1,20} )?passed\b/i;
const CLOSING_LINES = 5;

/** For a tool with no reader of its own, that is known to have failed: located or marked lines, or a closing count. */
export const readOwnTool: Reader = (lines) => {
  const located = matches(lines, LOCATED).filter(([, , message]) => !NOT_A_FAILURE.test(message ?? ""));
  const closing = lines.filter((line) => line !== "" && !LOCATED.test(line)).slice(-CLOSING_LINES);
  // In "3 of 40 rules failed", the 40 is no count of failures.
  const shares = closing.map((line) => line.replace(/(\d)(?: (?:out )?of |\/)\d{1,9} /, "$1 "));
  const counts = [...captures(shares, COUNT_LAST), ...captures(shares, COUNT_FIRST)];
  const shortfalls = matches(closing, SCORE).map(([, passed, all]) => Number(all) - Number(passed));
  const failed = [...shortfalls, ...counts.map((count) => Number(count.replaceAll(",", "")))].findLast((n) => n > 0);
  // Figures in a marked line, such as a duration, would make each round's failures look new.
  const marked = captures(lines, MARKED).map((name) => name.replace(/ [([]?[\d.]{1,12} ?m?s[)\]]?$/, ""));
  const failing = numbered(located.length > 0 ? located.map(([, file, message]) => `${file}: ${message}`) : marked);
  if (failing.length === 0 && failed === undefined) return null;
  return reading({ tool: "other", kind: "other", failed, failing, sure: false });
};
