import { describe, expect, test } from "vitest";
import { requestInput } from "@/lib/protocol/requests";
import { hooks } from "./hooks";

const eventOf = (payload) => hooks.event(payload, { gate: false });
const atTerminal = { env: {}, headless: false };

test.each([
  ["cli", "claude fix", true, false],
  ["cli", "claude -- -p", true, false],
  ["cli", "claude -p fix", true, true],
  ["sdk-ts", "claude --input-format stream-json", false, true],
  ["claude-code-github-action", "claude --input-format stream-json", false, true],
  ["claude-vscode", "claude -p fix", true, true],
  ["claude-desktop", "claude --print fix", true, true],
  ["claude-desktop", "claude fix", false, true],
  ["claude-vscode", "claude fix", true, false],
  ["claude-vscode", "claude --input-format stream-json", false, false],
  ["claude-desktop", "claude -p --input-format=stream-json", false, false],
])("with the entrypoint %s, `%s` (terminal: %s) is headless: %s", (entrypoint, line, hasTerminal, headless) => {
  const env = { CLAUDE_CODE_ENTRYPOINT: entrypoint };
  expect(hooks.isHeadless({ env, args: line.split(" "), hasTerminal })).toBe(headless);
});

test.each([
  ["schedule_wakeup", { typed: false }],
  ["loop_wakeup", { typed: false }],
  ["user", { typed: true, maybeScheduled: false }],
  [undefined, { typed: true, maybeScheduled: true }],
])("a prompt whose source is %s", (source, expected) => {
  expect(eventOf({ hook_event_name: "UserPromptSubmit", prompt: "Check", source })).toMatchObject(expected);
});

test("approving a plan sets no mode, and a question keeps its options' previews", () => {
  const asks = (tool_name, tool_input) => ({ hook_event_name: "PermissionRequest", tool_name, tool_input });
  expect(hooks.output({ kind: "allow" }, asks("ExitPlanMode", { plan: "Do" }), atTerminal)).toEqual({
    hookSpecificOutput: {
      hookEventName: "PermissionRequest",
      decision: { behavior: "allow", updatedInput: { plan: "Do" } },
    },
  });
  const options = [{ label: "Grid", preview: "[ ][ ]\n[ ][ ]" }];
  const asked = eventOf(asks("AskUserQuestion", { questions: [{ question: "Layout?", options }] }));
  expect(asked).toMatchObject({ prompt: { questions: [{ options }] } });
});

describe("an MCP server's form", () => {
  function form(field: object | undefined, more = {}) {
    const requested_schema = field && { properties: { size: field }, required: "default" in field ? [] : ["size"] };
    const payload = {
      hook_event_name: "Elicitation",
      mcp_server_name: "cloud",
      message: "How big?",
      requested_schema,
      ...more,
    };
    const event = eventOf(payload);
    if (event?.kind !== "permission") throw new Error("It is no prompt.");
    requestInput.parse({ run: "r", ...event.prompt });
    return { ...event, told: (reaction) => hooks.output(reaction, payload, atTerminal) };
  }

  test.each([
    [{ type: "string" }, ["big"], "big"],
    [{ type: "number" }, ["1.5"], 1.5],
    [{ type: "boolean" }, ["No"], false],
    [{ type: "string", oneOf: [{ const: "s", title: "Small" }] }, ["small"], "s"],
    [{ type: "array", items: { enum: ["a", "b"] } }, ["a", "b"], ["a", "b"]],
    [{ type: "integer", default: 1 }, ["Leave empty"], undefined],
  ])("%j takes %j", (field, q1, size) => {
    const { dialog, told } = form(field);
    expect(dialog?.faultIn({ q1 })).toBeUndefined();
    expect(told({ kind: "answer", answers: { q1 } })).toEqual({
      hookSpecificOutput: { hookEventName: "Elicitation", action: "accept", content: { size } },
    });
  });

  test.each([
    [{ type: "integer" }, "1.5", "a whole number"],
    [{ type: "number" }, "many", "a number"],
    [{ type: "number", maximum: 3 }, "4", "at most 3"],
    [{ type: "string", minLength: 2 }, "x", "at least 2 characters"],
    [{ type: "string", enum: ["s"] }, "m", "one of its options"],
  ])("%j refuses %s", (field, given, needs) => {
    expect(form(field).dialog?.faultIn({ q1: [given] })).toBe(`“size” needs ${needs}.`);
  });

  test("a page to visit is an approval, and only a decision answers it", () => {
    const { prompt, told } = form(undefined, { mode: "url", url: "https://example.com/pay" });
    expect(prompt).toMatchObject({ kind: "approval", context: expect.stringContaining("https://example.com/pay") });
    expect(["allow", "deny", "halt", "undecided"].map((kind) => told({ kind }))).toMatchObject([
      ...["accept", "decline", "cancel"].map((action) => ({ hookSpecificOutput: { action } })),
      null,
    ]);
  });
});
