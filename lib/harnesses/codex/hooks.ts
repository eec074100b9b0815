import { asObject, type JsonObject } from "@/lib/values/json";
import type { HookEvent, Hooks, TranscriptEntry } from "../shared/hooks/adapter";
import { type Syntax, trustedArguments } from "../shared/hooks/command-line";
import { commonContext, commonEvent, denial, failure, forEvent, hasSubcommand, toolCall } from "../shared/hooks/common";
import { commandOf } from "../shared/hooks/fields";
import { approval, questions } from "../shared/hooks/prompts";
import { amount, text } from "../shared/values";
import { isInjected, parseRow, type Row } from "./parser";
import { describeCall } from "./tools";

function callOf(payload: JsonObject) {
  const call = toolCall(payload);
  // The patch comes as a `command`, and must be neither shown nor matched as one.
  return call.tool === "apply_patch" ? { ...call, input: { patch: commandOf(call.input) } } : call;
}

function event(payload: JsonObject): HookEvent | null {
  const lastWords = text(payload.last_assistant_message);
  const call = callOf(payload);
  switch (payload.hook_event_name) {
    case "UserPromptSubmit":
      return { kind: "prompt", text: text(payload.prompt) ?? "", typed: !isInjected(text(payload.prompt) ?? "") };
    case "PreToolUse": {
      const asks = call.tool.endsWith("request_user_input");
      return { kind: "before_tool", ...call, prompt: asks ? questions(asObject(call.input).questions) : undefined };
    }
    case "PermissionRequest":
      return {
        kind: "permission",
        ...call,
        prompt: approval(call.tool, call.input, { cwd: text(payload.cwd), editable: false }),
      };
    case "PostToolUse": {
      // A failed command looks the same as any other here. Its exit code is in the transcript.
      const ok = call.tool === "Bash" ? undefined : asObject(payload.tool_response).isError !== true;
      return { kind: "after_tool", ...call, output: payload.tool_response, ok };
    }
    case "Stop":
      return { kind: "turn_end", lastWords };
    default:
      return commonEvent(payload);
  }
}

/** Codex takes output with any key that it does not expect for a failed hook, and then runs the tool. */
const output: Hooks["output"] = (reaction, payload, { headless }) => {
  const event = payload.hook_event_name;
  switch (reaction.kind) {
    case "allow":
      return forEvent(payload, { decision: { behavior: "allow" } });
    case "answer":
    case "deny":
      return denial(payload, reaction.text);
    case "undecided":
      return headless ? denial(payload, reaction.text) : null;
    case "inform":
      return forEvent(payload, { additionalContext: reaction.text });
    case "continue":
      return { decision: "block", reason: reaction.text };
    case "halt":
      if (event === "PreToolUse" || event === "PermissionRequest") return denial(payload, reaction.text);
      return event === "PostToolUse"
        ? forEvent(payload, { additionalContext: reaction.text })
        : { continue: false, stopReason: reaction.text };
  }
};

function outputEntries({ call, result, ofProcess }: Extract<Row, { kind: "output" }>): TranscriptEntry[] {
  const { status, output, exitCode } = result;
  if (status) return [{ kind: "no_result", call, status, output }];
  return ofProcess && exitCode !== undefined ? [{ kind: "exit", call, exitCode }] : [];
}

/** A count of tokens also says how full each of the plan's windows is. The last to reset is the one to wait for. */
function quotaEntries({ payload }: JsonObject): TranscriptEntry[] {
  const { primary, secondary } = asObject(asObject(payload).rate_limits);
  const full = [primary, secondary].map(asObject).filter((window) => (amount(window.used_percent) ?? 0) >= 100);
  const seconds = Math.max(0, ...full.map((window) => amount(window.resets_at) ?? 0));
  return seconds > 0 ? [{ kind: "quota_used", resetsAt: seconds * 1000 }] : [];
}

function parseRecord(record: JsonObject): TranscriptEntry[] {
  const row = parseRow(record);
  switch (row?.kind) {
    case "usage_record":
      return row.response
        ? [{ kind: "usage", call: row.response, run: row.thread, model: row.model, ...row.tokens }]
        : [];
    case "turn_context":
      return [
        { kind: "reviewer", isAutomatic: row.reviewsItself },
        ...(row.model ? [{ kind: "model", name: row.model } as const] : []),
      ];
    case "turn_started":
      return row.contextWindow ? [{ kind: "window", tokens: row.contextWindow }] : [];
    case "item_completed": {
      const { call, exitCode, answer, ended } = row;
      if (answer) return [{ kind: "words", text: answer }];
      if (!call || exitCode === undefined || ended?.declined) return [];
      return [{ kind: "exit", call, exitCode, ...(ended && { command: ended.command, output: ended.output }) }];
    }
    case "call":
      return row.hosted ? [] : [{ kind: "issued", call: row.call }];
    case "output":
      return [{ kind: "batch_over" }, ...outputEntries(row)];
    case "turn_failed":
      return [{ kind: "failure", ...failure(row.message, row.code) }];
    default:
      return quotaEntries(record);
  }
}

const HEADLESS_COMMANDS = ["exec", "e", "review"];
const SYNTAX: Syntax = {
  subcommands: HEADLESS_COMMANDS,
  switches: /^--(?:no-[\w-]+|dangerously-[\w-]+|yolo|full-auto|oss|search|strict-config|approve-for-me|worktree)$/,
};

export const hooks: Hooks = {
  // Split at spaces, `codex "review my changes"` looks like the subcommand, and only its terminal tells them apart.
  isHeadless: (harness) =>
    !harness.readsKeys &&
    hasSubcommand(
      trustedArguments(harness, SYNTAX),
      HEADLESS_COMMANDS,
      /^(?:-[pCm]|--profile|--cd|--add-dir|--model|resume|fork)$/,
    ),
  context: commonContext,
  event,
  output,
  describeCall,
  parseRecord,
};
