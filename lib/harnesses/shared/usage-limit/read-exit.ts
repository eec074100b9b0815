// Why an agent's process ended, read from the end of what it printed.
import { stripAnsi } from "@/lib/text/ansi";
import { clip, tail } from "@/lib/text/format";
import { asObject, type JsonObject, objectsIn } from "@/lib/values/json";
import { failure } from "../hooks/common";
import { amount, text } from "../values";
import type { UsageLimit } from "./next-try";
import { readResetTime } from "./reset-time";

/** `needsPerson`: another attempt would end the same way, as when the agent is not signed in. */
export type AgentExit =
  { kind: "done" } | ({ kind: "limited" } & UsageLimit) | { kind: "failed"; message: string; needsPerson: boolean };

const READ_CHARS = 64_000;
const LAST_LINES = 8;
const MESSAGE_CHARS = 500;

/** What CLIs put before an error: a time, a symbol, "ERROR:", "[API Error:". */
const PREFIX =
  /^(?:\[\d[\d:TZ. -]{4,30}\] ?|[■✕⚠⎿[] {0,3}|(?:API |stream |fatal )?error: ?|[\w.]{0,40}(?:Quota|RateLimit|APICall|Api|API|Retry)Error: |An unexpected critical error occurred: ?|stream disconnected before completion: |Failed after \d+ attempts\. Last error: ){0,5}/i;
/** How the CLIs' own messages begin. Prose and test output have such words in the middle of a line. */
const OWN_WORDING =
  /^(?:You(?:['’]ve| have) (?:hit|reached|exceeded|exhausted) (?:your|the) [^.]{0,60}(?:limit|quota|capacity)|You['’]re out of (?:extra )?usage|You exceeded your current quota|Claude (?:AI )?usage limit reached|(?:[\w-]{1,20} ){0,2}limit reached ?[·∙•|-]|Spending cap reached|(?:[\w-]{1,20} )?usage limit (?:has been )?reached|Free usage exceeded|Request rejected \(429\)|Server is temporarily limiting requests|exceeded retry limit, last status: 429|This request would exceed (?:your|the) [^.]{0,40}rate limit|Rate limit reached for |Quota exceeded for )/i;
/** Limits that are worded like a provider's, and that no wait lifts. */
const OTHER_LIMIT = /^[^.·∙•|]{0,80}\b(?:context|window|output|turns?|steps?|iterations?|size|length|memory) limit/i;
/** Any program may say these, so they count only as its very last words. */
const COMMON_WORDING =
  /^(?:(?:(?:Error code: |HTTP )?429|rate.limit(?:ed| reached| exceeded|_error)|(?:429 )?too many requests|quota exceeded|resource.(?:has been )?exhausted)(?! (?!for |please )[a-z])\b|\{.{0,2000}(?:RESOURCE_EXHAUSTED|rate_limit_error|usage_limit_reached))/i;
const TEST_RESULT =
  /\b\d+ (?:tests? )?(?:failed|failing|passed|passing)\b|^(?:FAIL|not ok|# fail|npm (?:ERR|error))|AssertionError/;
/** Stack frames, closing brackets, and the count of tokens that follows an error. */
const TRAILER = /^(?:at .*[\d)>{]|[\]})]+,?|tokens used.*|[\d,.]+)$/;
const SETUP_FAULT =
  /not (?:logged|signed) in|\/login\b|please (?:log|sign) ?in|(?:invalid|incorrect|missing|no) (?:x-)?api.key|api.key (?:is )?(?:not valid|missing|invalid)|authentication.(?:failed|error|required)|set an auth method|401 unauthorized|token (?:has )?expired|missing environment variable|credit balance|(?:unknown|unrecognized|unexpected|invalid) (?:option|argument|flag)|not inside a trusted directory/i;

function parseRecords(json: string): JsonObject[] {
  try {
    return objectsIn([JSON.parse(json)].flat());
  } catch {
    return [];
  }
}

const linesOf = (output: string) =>
  output
    .split(/[\r\n]+/)
    .map((line) => line.trim().slice(0, 4000))
    .filter((line) => line && !TRAILER.test(line));

/** The records of a JSON output format, one on each line or one spread over several, and the lines that follow them. */
function recordsIn(output: string): { records: JsonObject[]; after: string[] } {
  const spread = output.slice(output.lastIndexOf("\n{\n") + 1, output.lastIndexOf("\n}") + 2);
  const lines = output.split("\n").filter((line) => /^(?:\{"|\[\{)/.test(line));
  const found = [...lines.slice(-LAST_LINES), spread]
    .map((json) => ({ records: parseRecords(json), end: output.lastIndexOf(json) + json.length }))
    .filter(({ records }) => records.length > 0)
    .sort((one, other) => one.end - other.end);
  return { records: found.flatMap(({ records }) => records), after: linesOf(output.slice(found.at(-1)?.end)) };
}

const isOwnWording = (line: string) => OWN_WORDING.test(line) && !OTHER_LIMIT.test(line);

/** The error with which the records end. What a tool printed is inside other records, and is never looked at. */
function errorIn(output: string, now: number) {
  const { records, after } = recordsIn(output);
  const last = records.at(-1) ?? {};
  const endsTurn = last.is_error === true || last.type === "turn.failed";
  // Among plain text, a record may be a reply or a log line that one of the agent's commands printed.
  if (!endsTurn && (after.length >= LAST_LINES || after.some((line) => TEST_RESULT.test(line)))) return null;
  const error = asObject(last.error);
  const data = asObject(error.data);
  const own = last.is_error === true ? last.result : last.type === "error" ? last.message : undefined;
  const message = text(own) ?? text(data.message) ?? text(error.message);
  if (!message) return null;
  const window = asObject(records.findLast(({ type }) => type === "rate_limit_event")?.rate_limit_info);
  const resetSeconds = window.status === "rejected" ? amount(window.resetsAt) : amount(error.resets_at);
  const retryAfter = Number(asObject(data.responseHeaders)["retry-after"]);
  const resetsAt = resetSeconds ? resetSeconds * 1000 : retryAfter > 0 ? now + retryAfter * 1000 : undefined;
  const code = [last.api_error_status, data.statusCode, error.code, error.type].join(" ");
  const read = failure(message, code);
  const rateLimited = read.rateLimited || isOwnWording(message);
  if (!endsTurn && !rateLimited && (limitIn(after) || after.some((line) => SETUP_FAULT.test(line)))) return null;
  return { ...read, rateLimited, resetsAt, isLastWord: endsTurn && after.length === 0 };
}

function limitIn(lines: string[]): string | undefined {
  const last = lines.slice(-LAST_LINES).map((line) => line.replace(PREFIX, ""));
  const at = last.findLastIndex(isOwnWording);
  // A test's report ends with its result, after whatever the test printed.
  if (last.slice(at).some((line) => TEST_RESULT.test(line))) return undefined;
  if (at >= 0) return last.slice(at).join(" ");
  return COMMON_WORDING.test(last.at(-1) ?? "") ? last.at(-1) : undefined;
}

export function readExit({ exitCode, output }: { exitCode: number; output: string }, now: number): AgentExit {
  const end = stripAnsi(tail(output, READ_CHARS));
  const lines = linesOf(end);
  const error = errorIn(end, now);
  const limit = error ? undefined : limitIn(lines);
  const resetsAt = limit ? readResetTime(limit, now) : undefined;
  // A wrapper or a pipe may lose the exit code. An agent that did some work has more to say than that one line.
  const isCutShort = error ? error.isLastWord && error.rateLimited : lines.length === 1 && resetsAt;
  if (exitCode === 0 && !isCutShort) return { kind: "done" };
  if (error?.rateLimited) return { kind: "limited", message: error.message, resetsAt: error.resetsAt };
  if (limit) return { kind: "limited", message: clip(limit, MESSAGE_CHARS), resetsAt };

  // A wrong flag is named first, and then the whole usage follows.
  const isUsage = lines.some((line) => /^usage:/i.test(line));
  const said = error ? [error.message] : [...(isUsage ? lines.slice(0, LAST_LINES) : []), ...lines.slice(-LAST_LINES)];
  const fault = said.some((line) => TEST_RESULT.test(line)) ? undefined : said.find((line) => SETUP_FAULT.test(line));
  const message = fault ?? said.findLast((line) => /^(?:\w{0,30}error|fatal)\b/i.test(line)) ?? said.at(-1) ?? "";
  return { kind: "failed", message: clip(message, MESSAGE_CHARS), needsPerson: fault !== undefined };
}
