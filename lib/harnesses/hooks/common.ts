// Codex and Gemini CLI modelled their hooks on Claude Code's, so the three share these shapes.
import type { Failure, Scene, ToolCall } from "./adapter";
import { type Fields, text } from "./fields";
import { oneLine } from "./prompts";

export function commonScene(payload: Fields): Scene | null {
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

export const toolCall = (payload: Fields): ToolCall => ({
  call: text(payload.tool_use_id),
  tool: text(payload.tool_name) ?? "tool",
  input: payload.tool_input,
});

export const forEvent = (payload: Fields, output: object) => ({
  hookSpecificOutput: { hookEventName: payload.hook_event_name, ...output },
});

export const denial = (payload: Fields, message: string) =>
  payload.hook_event_name === "PermissionRequest"
    ? forEvent(payload, { decision: { behavior: "deny", message } })
    : forEvent(payload, { permissionDecision: "deny", permissionDecisionReason: message });

export const failure = (message: string, code = ""): Failure => ({
  message: oneLine(message, 500),
  rateLimited: /rate.?limit|usage.?limit|quota|too many requests|\b429\b/i.test(`${code} ${oneLine(message, 500)}`),
});

/** Whether one of `names` is among the arguments, and not as the value of an option that `takesValue` matches. */
export const hasSubcommand = (args: string[], names: string[], takesValue: RegExp) =>
  args.some((arg, at) => at > 0 && names.includes(arg) && !takesValue.test(args[at - 1] ?? ""));
