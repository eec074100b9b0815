import { expect, test } from "vitest";
import { readExit } from "./read-exit";

const NOW = Date.parse("2026-03-28T22:00:00Z");
const HOUR = 3_600_000;
const json = (...records: object[]) => records.map((record) => JSON.stringify(record)).join("\n");
const read = (output: string, exitCode = 1) => readExit({ exitCode, output }, NOW);

test.each([
  ["You've hit your 5-hour limit · resets 11pm (UTC)\n", NOW + HOUR],
  ["You're out of extra usage · resets 11pm (UTC)", NOW + HOUR],
  ["Limit reached · resets 11pm (UTC) · /upgrade to Max", NOW + HOUR],
  ["Spending cap reached resets 11pm (UTC)", NOW + HOUR],
  [json({ type: "result", is_error: true, result: "5-hour limit reached ∙ resets 11pm (UTC)" }), undefined],
  [`${json({ error: { message: "No such user" } })}\nERROR: You've hit your usage limit. Try again in 1h.`, NOW + HOUR],
  ["Opus weekly limit reached ∙ resets 11pm (UTC)", NOW + HOUR],
  ["API Error: Request rejected (429) · This request would exceed your account's rate limit.", undefined],
  ['API Error: 429 {"type":"error","error":{"type":"rate_limit_error"}}', undefined],
  ["user\nhi\nERROR: You’ve hit your usage limit. Try again in 2 hours.\ntokens used\n1,234\n", NOW + 2 * HOUR],
  ["12 passed\ncodex\nNext.\n[2026-03-28T22:00:00] ERROR: exceeded retry limit, last status: 429", undefined],
  [
    "  status: 429\n}\nAn unexpected critical error occurred: You have exhausted your capacity on this model. Your quota will reset after 1h0m0s. (Status: 429)",
    NOW + HOUR,
  ],
  ["\u001b[91mError: \u001b[0mThe usage limit has been reached", undefined],
  ["Error: Rate limit exceeded. Please try again in 60 minutes.", NOW + HOUR],
  [
    json(
      { type: "rate_limit_event", rate_limit_info: { status: "rejected", resetsAt: NOW / 1000 + 5 } },
      { type: "result", is_error: true, api_error_status: 429, result: "Not now" },
    ),
    NOW + 5000,
  ],
  [json({ type: "turn.failed", error: { message: "You've hit your usage limit." } }), undefined],
  [
    json({
      type: "error",
      error: { data: { message: "No", statusCode: 429, responseHeaders: { "retry-after": "9" } } },
    }),
    NOW + 9000,
  ],
  [`Loading\n${JSON.stringify({ error: { message: "You have exhausted your daily quota" } }, null, 2)}\n`, undefined],
])("a usage limit: %s", (output, resetsAt) => {
  expect(read(output)).toEqual({ kind: "limited", message: expect.any(String), resetsAt });
});

test.each([
  "FAIL api.test.ts > answers 429 Too Many Requests when the rate limit is exceeded",
  "Error: Rate limit exceeded\n    at call (api.js:3:9)\nTests: 1 failed, 3 passed",
  "You've hit your usage limit. Try again in 2 hours.\n1 failing",
  "AssertionError: expected 'usage limit reached' to equal 'ok'",
  'I added the message "You\'ve hit your usage limit", which resets at 3am.',
  "The rate limit test still fails, and I could not mend it.",
  "Rate limit exceeded errors are now retried.",
  "429 tests ran",
  "Context limit reached · /compact or /clear to continue",
  "You have reached the maximum turn limit.",
  `${json({ error: { message: "Rate limit exceeded" } })}\nTests: 1 failed, 3 passed`,
  `${JSON.stringify({ error: { code: 429, message: "No" } }, null, 2)}\n${"editing\n".repeat(9)}ERROR: stream closed`,
  json({ type: "result", is_error: true, result: "Prompt is too long: 200,429 tokens" }),
  json({ error: { message: "This API requires a quota project, which is not set by default." } }),
  "write failed: Disk quota exceeded",
  json({ type: "user", content: "You've hit your limit" }, { type: "result", is_error: true, result: "Overloaded" }),
])("no usage limit: %s", (output) => {
  expect(read(output)).toMatchObject({ kind: "failed", needsPerson: false });
});

test("an agent that exits 0 is at a limit only if that, with its reset, is all that it says", () => {
  const limit = "You've hit your limit · resets 11pm (UTC)";
  expect([read(limit, 0).kind, read(`The banner now says:\n${limit}`, 0).kind]).toEqual(["limited", "done"]);
});

test("a turn that a limit ended is read through a pipe that loses the exit code", () => {
  const ended = json({ type: "result", is_error: true, api_error_status: 429, result: "Not now" });
  const quoted = `It now answers:\n${json({ error: { message: "Rate limit exceeded" } })}`;
  expect([read(ended, 0).kind, read(quoted, 0).kind]).toEqual(["limited", "done"]);
  expect(read(`${ended}\nAnother agent did the work.`, 0).kind).toBe("done");
});

test.each([
  [`${json({ error: { message: "No such user" } })}\nNot logged in`, "Not logged in"],
  ["Not logged in · Please run /login\n", "Not logged in · Please run /login"],
  ["error: unknown option '--yolo'", "error: unknown option '--yolo'"],
  [`Unknown argument: fast\nUsage: gemini [options]\n${"  --flag  text\n".repeat(40)}`, "Unknown argument: fast"],
  [json({ type: "result", is_error: true, result: "Credit balance is too low" }), "Credit balance is too low"],
])("a fault that needs a person: %s", (output, message) => {
  expect(read(output)).toEqual({ kind: "failed", message, needsPerson: true });
});
