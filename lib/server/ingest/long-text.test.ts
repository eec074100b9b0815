import fc from "fast-check";
import { analyse } from "scslre";
import { expect, test } from "vitest";
import { readCheckOutput } from "@/lib/core/checks/read-output";
import { fold } from "@/lib/core/fold/fold";
import { chooseRules } from "@/lib/core/rules/choose";
import { draftMatches } from "@/lib/core/rules/draft";
import { newRunState } from "@/lib/core/state/run-state";
import { readStep } from "@/lib/core/steps/read-step";
import { CONNECTABLE } from "@/lib/harnesses/list";
import { loadAdapter } from "@/lib/harnesses/load-adapter";
import { effectsOf, statedReason } from "@/lib/harnesses/shared/hooks/commands";
import { approval } from "@/lib/harnesses/shared/hooks/prompts";
import { linesShown, presentAction } from "@/lib/present/action";
import { plainText, revealHidden, webLink } from "@/lib/present/agent-text";
import { dangerOf } from "@/lib/present/danger";
import { requestText } from "@/lib/server/notify/message-text";
import { parseTimestamp } from "@/lib/text/timestamp";
import { patternsRunBy, stepCounter, withBlockCounter } from "@/tests/support/count-work";
import { readEvent } from "./read-event";

const ADAPTERS = await Promise.all(CONNECTABLE.map(loadAdapter));

const PIECES = [
  ...` \t\n\r'"\\$\`;&|<>()[]{}*#=:@+-./_0aA`,
  ...[
    "\x1b[",
    "\x1b]",
    "$(",
    "<<a\n",
    "git push ",
    "FAIL ",
    "error: ",
    "a.ts:1:",
    "--- ",
    "http://",
    "../",
    "1 passed",
  ],
];
const piece = fc.constantFrom(...PIECES);
const mixed = fc.sample(fc.tuple(piece, piece), { seed: 8, numRuns: 10 }).map((two) => two.join(""));
const repeated = (unit: string, length: number) => `a${unit.repeat(length / unit.length)}!`;
const textsOf = (length: number) => [...PIECES, ...mixed].map((unit) => repeated(unit, length));

/** On a text four times as long, linear work grows 4 times and quadratic work 16 times. */
const MOST_GROWTH = 6;
/** A pattern that only gets shorter texts, such as lines that were cut, takes a bounded time whatever its shape. */
const LONG = 4400;

const bash = (command: string) => ({ tool: "Bash", input: { command } });
const write = (path: string) => ({ tool: "Write", input: { file_path: path, content: path } });
const RULES = (["approved", "rejected"] as const).map((outcome) => ({
  outcome,
  match: { kind: "command" as const, command: "npm test", anyArguments: true },
}));

/**
 * scslre finds what a run of any one character sets off. Counting steps finds what it cannot, such as `/\$\(.*\)/` on
 * `$($($(`, but only on the texts given.
 */
function isSuperLinear(pattern: RegExp, texts: Iterable<string>): boolean {
  if (!/[*+]|,\}/.test(pattern.source)) return false;
  if (analyse(pattern, { maxReports: 1 }).reports.length > 0) return true;
  const steps = stepCounter(pattern);
  const limit = 200_000;
  return [...texts].some((text) => {
    const [short, long] = [80, 320].map((length) => steps(text.slice(0, length) + text.slice(-1), limit));
    return long > limit || long > short * MOST_GROWTH;
  });
}

function throughTheFold(text: string) {
  const run = newRunState();
  const events = [
    { type: "tool.finished", ...bash(text), output: text, ok: false },
    { type: "message", text },
    { type: "verdict", ok: false, failures: [{ name: "tests", output: text }] },
    { type: "run.finished", outcome: "succeeded", summary: text },
  ];
  for (const [n, event] of events.entries()) {
    const reading = readEvent({ run: "run", ...event }, 1e12, n);
    if ("draft" in reading) fold(run, { ...reading.draft, n });
  }
  return run;
}

const READERS: [string, (text: string) => unknown][] = [
  ["events and their fold", throughTheFold],
  ["dates", parseTimestamp],
  ["check output", (text) => readCheckOutput(text, { failed: true })],
  ["steps", (text) => [readStep({ ...bash(text), output: text }), readStep(write(text))]],
  ["rules", (text) => [bash(text), write(text)].map((action) => chooseRules(RULES, { action, masked: false }))],
  ["drafts of rules", (text) => [bash(text), write(text)].map((action) => draftMatches({ action, masked: false }))],
  ["hooks", (text) => [effectsOf(`git commit; git push ${text}`, text, true), statedReason(text)]],
  ["prompts", (text) => approval("Bash", bash(text).input, { editable: true }).title],
  ["text on screens", (text) => [plainText(text).length, revealHidden(text).length, webLink(`http://${text}`)]],
  ["warnings", (text) => dangerOf(bash(text))],
  ["diffs", (text) => linesShown(presentAction({ input: { oldString: text, newString: text.replaceAll("a", "b") } }))],
  ["notifications", (text) => requestText({ run: "", kind: "approval", title: text, context: text }, "", null, false)],
];

// First, since V8 counts blocks only in the functions that it compiles while it is counting.
// No timeout: V8 does not optimise code while it counts, so a busy machine could run into one.
test("the code that each reader runs grows in line with the text", { timeout: 0 }, async () => {
  await withBlockCounter(async (blocksRunBy) => {
    for (const [name, read] of READERS) {
      const short = await blocksRunBy(() => textsOf(500).forEach(read));
      const long = await blocksRunBy(() => textsOf(2000).forEach(read));
      expect.soft(long / short, name).toBeLessThan(MOST_GROWTH);
    }
  });
});

test.each(READERS)("%s: every pattern that gets a long text takes linear time", (_name, read) => {
  const slow = patternsRunBy(() => textsOf(LONG + 100).forEach(read), LONG).filter(({ pattern, texts }) =>
    isSuperLinear(pattern, texts),
  );
  expect(slow.map(({ pattern }) => String(pattern))).toEqual([]);
});

test.each(READERS)("%s: more lines or brackets than the stack has room for do not throw", (_name, read) => {
  for (const unit of ["\n", "("]) expect(() => read(repeated(unit, 150_000))).not.toThrow();
});

test.each([
  [/\s+$/, " ", true],
  [/\$\(.*\)/, "$(", true],
  [/^(a+)+$/, "a", true],
  [/^x=\d+\w+$/, "a", true],
  [/(?<!\s)\s+$/, " ", false],
  [/\$\([^$]*\)/g, "$(", false],
])("the check itself: %s on a repetition of %j is super-linear: %s", (pattern, unit, expected) => {
  expect(isSuperLinear(pattern, [repeated(unit, LONG)])).toBe(expected);
});

test("a hook's payload of any shape is read or ignored", () => {
  const names = ["PreToolUse", "PostToolUse", "PermissionRequest", "Stop", "Notification", "BeforeTool", "AfterTool"];
  const fields = fc.constantFrom("tool_name", "tool_input", "tool_response", "cwd", "message", "type", "payload");
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom("Bash", "AskUserQuestion", "apply_patch"));
  const holds = fc.property(fc.constantFrom(...names), fc.dictionary(fields, value), (hook_event_name, more) => {
    const payload = { hook_event_name, session_id: "session", ...more };
    for (const adapter of ADAPTERS) {
      expect(() => [adapter.context(payload), adapter.event(payload, { gate: true })]).not.toThrow();
      expect(adapter.parseRecord(payload)).toBeInstanceOf(Array);
    }
  });
  fc.assert(holds, { seed: 8, numRuns: 500 });
});
