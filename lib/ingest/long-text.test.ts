import fc from "fast-check";
import { expect, test } from "vitest";
import { readCheckOutput } from "@/lib/checks/read-output";
import { fold } from "@/lib/diagnosis/fold";
import { newRunState } from "@/lib/diagnosis/state";
import { readStep } from "@/lib/diagnosis/steps/read-step";
import { ADAPTERS } from "@/lib/harnesses/hooks/all";
import { effectsOf, statedReason } from "@/lib/harnesses/hooks/commands";
import { approval } from "@/lib/harnesses/hooks/prompts";
import { requestWords } from "@/lib/notify/words";
import { readMoment } from "@/lib/protocol/moment";
import { linesShown, presentAction } from "@/lib/protocol/present/action";
import { plainText, revealHidden, webLink } from "@/lib/protocol/present/agent-text";
import { dangerOf } from "@/lib/protocol/present/danger";
import { chooseRule } from "@/lib/rules/match/choose";
import { draftMatch } from "@/lib/rules/match/draft";
import { readEvent } from "./read-event";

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
// At this length one pattern that is not linear takes a minute for each text that sets it off, and outlasts the test.
const LENGTH = 200_000;
const TEXTS = [...PIECES, ...mixed].map((unit) => `a${unit.repeat(LENGTH / unit.length)}!`);

const bash = (command: string) => ({ tool: "Bash", input: { command } });
const write = (path: string) => ({ tool: "Write", input: { file_path: path, content: path } });
const RULES = (["approved", "rejected"] as const).map((outcome) => ({
  outcome,
  match: { kind: "command" as const, command: "npm test", anyArguments: true },
}));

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

test.each<[string, (text: string) => unknown]>([
  ["events and their fold", throughTheFold],
  ["dates", readMoment],
  ["check output", (text) => readCheckOutput(text, { failed: true })],
  ["steps", (text) => [readStep({ ...bash(text), output: text }), readStep(write(text))]],
  ["rules", (text) => [bash(text), write(text)].map((action) => chooseRule(RULES, { action, masked: false }))],
  ["drafts of rules", (text) => [bash(text), write(text)].map((action) => draftMatch({ action, masked: false }))],
  ["hooks", (text) => [effectsOf(`git commit; git push ${text}`, text, true), statedReason(text)]],
  ["prompts", (text) => approval("Bash", bash(text).input, { editable: true }).title],
  ["text on screens", (text) => [plainText(text).length, revealHidden(text).length, webLink(`http://${text}`)]],
  ["warnings", (text) => dangerOf(bash(text))],
  ["diffs", (text) => linesShown(presentAction({ input: { oldString: text, newString: text.replaceAll("a", "b") } }))],
  ["notifications", (text) => requestWords({ run: "", kind: "approval", title: text, context: text }, "", null, false)],
])("%s: a long repetition is read in good time", async (_name, read) => {
  for (const text of TEXTS) {
    expect(() => read(text)).not.toThrow();
    // Lets the time limit end the test.
    await new Promise(setImmediate);
  }
});

test("a hook's payload of any shape is read or ignored", () => {
  const names = ["PreToolUse", "PostToolUse", "PermissionRequest", "Stop", "Notification", "BeforeTool", "AfterTool"];
  const fields = fc.constantFrom("tool_name", "tool_input", "tool_response", "cwd", "message", "type", "payload");
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom("Bash", "AskUserQuestion", "apply_patch"));
  const holds = fc.property(fc.constantFrom(...names), fc.dictionary(fields, value), (hook_event_name, more) => {
    const payload = { hook_event_name, session_id: "session", ...more };
    for (const adapter of Object.values(ADAPTERS)) {
      expect(() => [adapter.scene(payload), adapter.happening(payload, { gate: true })]).not.toThrow();
      expect(adapter.recorded(payload)).toBeInstanceOf(Array);
    }
  });
  fc.assert(holds, { seed: 8, numRuns: 500 });
});
