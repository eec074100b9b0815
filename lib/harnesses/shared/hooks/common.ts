// The payloads and outputs that harnesses with `hook_event_name` hooks have in common.

import type { JsonObject } from "@/lib/values/json";
import { text } from "../values";
import type { Failure, HookContext, HookEvent, ToolCall } from "./adapter";
import { oneLine } from "./prompts";

export function commonContext(payload: JsonObject): HookContext | null {
  const [session, id, type] = [text(payload.session_id), text(payload.agent_id), text(payload.agent_type)];
  if (!session) return null;
  return {
    session,
    agent: id ? { run: id, title: type && `Subagent: ${type}` } : undefined,
    cwd: text(payload.cwd),
    model: text(payload.model),
    records: text(payload.agent_transcript_path) ?? text(payload.transcript_path),
  };
}

/** The events that Claude Code and Codex report alike. */
export function commonEvent(payload: JsonObject): HookEvent | null {
  switch (payload.hook_event_name) {
    case "SessionStart":
      return payload.source === "compact" ? null : { kind: "session_start", forked: payload.source === "fork" };
    case "SubagentStart":
      return { kind: "subagent_start" };
    case "SubagentStop":
      return { kind: "subagent_end", lastWords: text(payload.last_assistant_message) };
    case "PostCompact":
      return { kind: "compacted", trigger: text(payload.trigger) };
    case "Interrupt":
      return { kind: "interrupt" };
    case "SessionEnd":
      return { kind: "session_end" };
    default:
      return null;
  }
}

export const toolCall = (payload: JsonObject): ToolCall => ({
  call: text(payload.tool_use_id),
  tool: text(payload.tool_name) ?? "tool",
  input: payload.tool_input,
});

export const forEvent = (payload: JsonObject, output: object) => ({
  hookSpecificOutput: { hookEventName: payload.hook_event_name, ...output },
});

export const denial = (payload: JsonObject, message: string) =>
  payload.hook_event_name === "PermissionRequest"
    ? forEvent(payload, { decision: { behavior: "deny", message } })
    : forEvent(payload, { permissionDecision: "deny", permissionDecisionReason: message });

const RATE_LIMITED =
  /rate.?limit|usage.?(?:limit|exceeded)|hit your [^.]{0,30}limit|(?<!disk )quota(?!tion|.project)|resource.exhausted|too many requests|(?<!\d[,.])\b429\b(?![,.]\d)/i;

export const failure = (message: string, code = ""): Failure => ({
  message: oneLine(message, 500),
  rateLimited: RATE_LIMITED.test(`${code} ${oneLine(message, 500)}`),
});

/** Whether one of `names` is among the arguments, and not as the value of an option that `takesValue` matches. */
export const hasSubcommand = (args: string[], names: string[], takesValue: RegExp) =>
  args.some((arg, at) => at > 0 && names.includes(arg) && !takesValue.test(args[at - 1] ?? ""));
