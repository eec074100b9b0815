import { captures, matches } from "./lines";
import { numbered, type Reader, reading } from "./reading";

const LOCATED = /^((?:[A-Za-z]:)?[^\s:]*[./][^\s:]+):\d+(?::\d+)?:? +(\S.*)/;
const NOT_A_FAILURE = /^(?:warning|note|info|hint|help)\b|^in [\w<]+>?$|^\w*Warning: /i;
const NOUN = "(?:errors?|problems?|violations?|issues?|failures?|offen[cs]es?|findings?|failed|failing)";
const COUNT_FIRST = new RegExp(`(?:^|[ (])(\\d{1,9}|\\d{1,3}(?:,\\d{3}){1,2}) (?:[a-z]+(?<!passed) )?${NOUN}\\b`, "i");
const COUNT_LAST = new RegExp(`\\b${NOUN}(?: found)? ?[:=] ?(\\d{1,9})(?:$|[,. ])`, "i");
const CLOSING_LINES = 5;

/** For a tool with no reader of its own, that is known to have failed: `file:line: message` lines, or a closing count. */
export const readOwnTool: Reader = (lines) => {
  const located = matches(lines, LOCATED).filter(([, , message]) => !NOT_A_FAILURE.test(message ?? ""));
  const closing = lines.filter((line) => line !== "" && !LOCATED.test(line)).slice(-CLOSING_LINES);
  const counts = [...captures(closing, COUNT_LAST), ...captures(closing, COUNT_FIRST)];
  const failed = counts.map((count) => Number(count.replaceAll(",", ""))).findLast((count) => count > 0);
  if (located.length === 0 && failed === undefined) return null;
  const failing = numbered(located.map(([, file, message]) => `${file}: ${message}`));
  return reading({ tool: "other", kind: "other", failed, failing });
};
