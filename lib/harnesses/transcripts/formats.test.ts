import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readEvent } from "@/lib/ingest/read-event";
import { claudeReply, claudeRow, EXAMPLES, TASK, time } from "./examples";
import { FORMATS, formatOf } from "./formats";
import { Story } from "./story";

function read(records, { format = records.map(formatOf).find(Boolean), folder = "chats" } = {}) {
  const story = new Story();
  const reader = format.open(story, { folder });
  for (const record of records) reader.survey?.(record);
  for (const record of records) reader.read(record);
  reader.end?.();
  return story.take(true);
}
const ofType = (events, type) => events.filter((event) => event.type === type);
const facts = (events, run = events[0].run) =>
  Object.assign({}, ...ofType(events, "run.started").filter((event) => event.run === run));
const inputTokens = (events) => ofType(events, "usage").map((event) => event.inputTokens);

test.each(["claudeCode", "codex", "gemini", "openHands", "openHandsSdk", "loopwatch"])(
  "%s: a file that has grown still gives every event that it gave before",
  (name) => {
    const records = EXAMPLES[name]("s");
    const whole = read(records);
    // An export is complete when it is written, and judges its sources as a whole.
    for (let rows = name === "loopwatch" ? 3 : 1; rows < records.length; rows++) {
      expect(whole).toEqual(expect.arrayContaining(read(records.slice(0, rows))));
    }
  },
);

test("OpenHands keeps two calls apart that share an id", () => {
  const events = read([...EXAMPLES.openHandsSdk("a"), ...EXAMPLES.openHandsSdk("b")]);
  expect(new Set(ofType(events, "tool.finished").map(({ call }) => call)).size).toBe(2);
});

describe("Claude Code", () => {
  const user = (second, content, more) => claudeRow("s", second, "user", { content }, more);

  test("the first real prompt is the goal, and a chosen title wins", () => {
    const events = read([
      user(0, "Caveat: local commands follow", { isMeta: true }),
      user(1, "<command-name>/model</command-name><command-args>opus</command-args>"),
      user(2, "<local-command-stdout>Set</local-command-stdout>"),
      user(3, [{ text: "<ide_opened_file>a.ts</ide_opened_file>" }, { text: TASK }]),
      { type: "custom-title", customTitle: "Login" },
      { type: "ai-title", aiTitle: "Fixing tests" },
    ]);
    expect(facts(events)).toMatchObject({ title: "Login", goal: TASK, repo: "shop", branch: "main" });
    expect(ofType(events, "message").map(({ text }) => text)).toEqual(["/model opus", TASK]);
  });

  test("a title keeps no colour codes, and no half of a secret", () => {
    const { title } = facts(read([user(0, `\u001b[32m${"word ".repeat(16)}ghp_${"aB3".repeat(12)}`)]));
    expect(title).toMatch(/^word /);
    expect(title).not.toContain("aB3aB3");
  });

  test("the gap between an answer and the next prompt is idle", () => {
    const events = read([...EXAMPLES.claudeCode("s"), user(3000, "Go on")]);
    expect(ofType(events, "run.idle")).toMatchObject([{ at: time(4) }]);
  });

  test("a usage limit is idleness, not the agent's words", () => {
    const refusal = { model: "<synthetic>", content: [{ type: "text", text: "You have hit your limit" }] };
    const events = read([claudeRow("s", 0, "assistant", refusal, { isApiErrorMessage: true })]);
    expect(events.slice(1)).toMatchObject([{ type: "run.idle", reason: "rate_limited" }]);
  });

  test("a fork does not count the history that it copied", () => {
    const copied = EXAMPLES.claudeCode("s").map((row) => ({ ...row, forkedFrom: { sessionId: "old" } }));
    expect(inputTokens(read([...copied, claudeRow("s", 9, "assistant", claudeReply("m9", [], 7, 1))]))).toEqual([57]);
  });
});

describe("Codex", () => {
  test("without usage records, a repeated token count counts once", () => {
    expect(inputTokens(read(EXAMPLES.codex("s").filter(({ type }) => type !== "token_usage_record")))).toEqual([
      100, 200,
    ]);
  });

  test("an output loses the header that differs on every call", () => {
    expect(ofType(read(EXAMPLES.codex("s")), "tool.finished")).toMatchObject([{ output: "1 failed", exitCode: 1 }]);
  });

  test("a subagent is a child, without its parent's history", () => {
    const [meta, ...rows] = EXAMPLES.codex("parent").map((row, ordinal) => ({ ...row, ordinal }));
    const payload = { id: "child", parent_thread_id: "parent", subagent_history_start_ordinal: 9 };
    const events = read([{ ...meta, payload }, ...rows]);
    expect(facts(events)).toMatchObject({ run: "child", parent: "parent" });
    expect(inputTokens(events)).toEqual([200]);
  });
});

describe("Gemini CLI", () => {
  test("the older single document gives the same events", () => {
    const [header, ...messages] = EXAMPLES.gemini("s");
    expect(read([{ ...header, messages }])).toEqual(read([header, ...messages]));
  });

  test("a subagent's folder names its parent", () => {
    const [header, ...rows] = EXAMPLES.gemini("child");
    expect(facts(read([{ ...header, kind: "subagent" }, ...rows], { folder: "main" })).parent).toBe("main");
  });
});

describe("ATIF", () => {
  const [first] = EXAMPLES.atif("s");

  test("a continuation joins its run, after the first part and without the copied steps", () => {
    const steps = [...first.steps.map((step) => ({ ...step, is_copied_context: true })), first.steps[2]];
    const agent = { ...first.agent, extra: { continuation_index: 1 } };
    const [before, after] = [read([first]), read([{ ...first, session_id: "s-cont-1", agent, steps }])];
    expect(ofType(after, "usage")).toMatchObject([{ run: "s", inputTokens: 200 }]);
    expect(after[0].seq).toBeGreaterThan(before.at(-1).seq);
  });

  test("trajectories that share a placeholder for a session id stay apart", () => {
    const key = (message) => read([{ ...first, session_id: "UNKNOWN", steps: [{ source: "user", message }] }])[0].run;
    expect(key("One task")).not.toBe(key("Another"));
  });

  test("an embedded subagent is a child, even under its parent's session id", () => {
    const events = read([{ ...first, subagent_trajectories: [{ ...first, trajectory_id: "helper" }] }]);
    expect(facts(events, "helper").parent).toBe("s");
  });
});

test("mini-swe-agent 2 pairs each action with its result", () => {
  const actions = [{ command: "ls" }, { command: "false" }];
  const results = [0, 1].map((returncode) => ({ role: "tool", content: "", extra: { returncode } }));
  const messages = [{ role: "user", content: TASK }, { role: "assistant", extra: { actions } }, ...results];
  expect(ofType(read([{ trajectory_format: "mini-swe-agent-1.1", messages }]), "tool.finished")).toMatchObject([
    { input: actions[0], ok: true },
    { input: actions[1], ok: false },
  ]);
});

test.each([
  ["submitted", ["unknown"]],
  ["submitted (exit_cost)", ["gave_up"]],
  ["exit_format", ["failed"]],
  [undefined, []],
])("SWE-agent's exit status %s gives the outcome %j", (exit_status, outcomes) => {
  const events = read([{ ...EXAMPLES.sweAgent("s")[0], info: { exit_status } }]);
  expect(ofType(events, "run.finished").map(({ outcome }) => outcome)).toEqual(outcomes);
});

test("an input that is nested too deeply costs only itself", () => {
  const input = JSON.parse(`${"[".repeat(50_000)}${"]".repeat(50_000)}`);
  const row = claudeRow("s", 0, "assistant", claudeReply("m", [{ type: "tool_use", id: "t", name: "X", input }], 1, 1));
  expect(ofType(read([row]), "tool.started")).toMatchObject([{ tool: "X", input: "[nested too deeply to keep]" }]);
});

describe("damaged files", () => {
  const odd = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(undefined, "", " ", "x".repeat(500), -1, 1e308, 0.5, "__proto__", "\0\ud800", { toString: 1 }, [
      null,
    ]),
  );

  /** Puts each value in the place of one field, anywhere in the records. */
  function damage(records, changes) {
    const copy = structuredClone(records);
    const places = (value) =>
      typeof value === "object" && value
        ? Object.keys(value).flatMap((key) => [[value, key], ...places(value[key])])
        : [];
    const all = copy.flatMap(places);
    for (const [index, value] of changes) {
      const [holder, key] = all[index % all.length];
      holder[key] = value;
    }
    return JSON.parse(JSON.stringify(copy));
  }

  test.each(Object.keys(EXAMPLES))("%s: never throws, and gives only events that the server takes", (name) => {
    const records = EXAMPLES[name]("s");
    const format = records.map(formatOf).find(Boolean);
    const property = fc.property(fc.array(fc.tuple(fc.nat(), odd), { maxLength: 6 }), (changes) => {
      const events = read(damage(records, changes), { format });
      // An export's events are passed on as they are, for the server to judge.
      if (name === "loopwatch") return;
      for (const event of JSON.parse(JSON.stringify(events)))
        expect(readEvent(event, Date.now(), 0).error).toBeUndefined();
    });
    fc.assert(property, { seed: 6, numRuns: 300 });
  });

  test("no reader throws on another format's records", () => {
    const records = Object.values(EXAMPLES).flatMap((example) => example("s"));
    for (const format of FORMATS) expect(() => read(records, { format })).not.toThrow();
  });
});
