import type { Adapter, Happening, Recorded } from "../../hooks/adapter";
import { commonScene, denial, failure, forEvent, hasSubcommand, toolCall } from "../../hooks/common";
import { commandOf, count, type Fields, fields, text, textOfParts } from "../../hooks/fields";
import { approval, questions } from "../../hooks/prompts";

function callOf(payload: Fields) {
  const call = toolCall(payload);
  // The patch comes as a `command`, and must be neither shown nor matched as one.
  return call.tool === "apply_patch" ? { ...call, input: { patch: commandOf(call.input) } } : call;
}

function happening(payload: Fields): Happening | null {
  const lastWords = text(payload.last_assistant_message);
  const call = callOf(payload);
  switch (payload.hook_event_name) {
    case "SessionStart":
      return payload.source === "compact" ? null : { kind: "session_start", forked: payload.source === "fork" };
    case "UserPromptSubmit":
      return { kind: "prompt", text: text(payload.prompt) ?? "", typed: true };
    case "PreToolUse": {
      const asks = call.tool.endsWith("request_user_input");
      return { kind: "before_tool", ...call, prompt: asks ? questions(fields(call.input).questions) : undefined };
    }
    case "PermissionRequest":
      return {
        kind: "permission",
        ...call,
        prompt: approval(call.tool, call.input, { cwd: text(payload.cwd), editable: false }),
      };
    case "PostToolUse": {
      // A failed command looks the same as any other here. Its exit code is in the transcript.
      const ok = call.tool === "Bash" ? undefined : fields(payload.tool_response).isError !== true;
      return { kind: "after_tool", ...call, output: payload.tool_response, ok };
    }
    case "Stop":
      return { kind: "turn_end", lastWords };
    case "SubagentStart":
      return { kind: "subagent_start" };
    case "SubagentStop":
      return { kind: "subagent_end", lastWords };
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

/** Codex takes output with any key that it does not expect for a failed hook, and then runs the tool. */
const output: Adapter["output"] = (reaction, payload, { headless }) => {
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

function exit(call: unknown, exitCode: unknown): Recorded[] {
  return typeof call === "string" && Number.isInteger(exitCode)
    ? [{ kind: "exit", call, exitCode: Number(exitCode) }]
    : [];
}

function recorded(record: Fields): Recorded[] {
  const payload = fields(record.payload);
  const [call, usage, item] = [text(payload.response_id), fields(payload.usage), fields(payload.item)];
  if (record.type === "token_usage_record" && call) {
    const tokens = {
      inputTokens: count(usage.input_tokens),
      outputTokens: count(usage.output_tokens),
      cacheReadTokens: count(usage.cached_input_tokens),
      cacheWriteTokens: count(usage.cache_write_input_tokens),
    };
    return [{ kind: "usage", call, model: text(payload.model), ...tokens }];
  }
  switch (payload.type) {
    case "task_started": {
      const tokens = count(payload.model_context_window);
      return tokens ? [{ kind: "window", tokens }] : [];
    }
    case "item_completed": {
      const words = item.type === "AgentMessage" && textOfParts(item.content);
      return words ? [{ kind: "words", text: words }] : exit(item.id, item.exit_code);
    }
    case "function_call_output": {
      // Only the header, since the command's own output may say anything.
      const [header = ""] = (text(payload.output) ?? "").split("\nOutput:", 1);
      return exit(payload.call_id, Number(/^Process exited with code (-?\d+)$/m.exec(header)?.[1]));
    }
    case "task_complete": {
      const { message, codex_error_info } = fields(payload.error);
      return typeof message === "string"
        ? [{ kind: "failure", ...failure(message, JSON.stringify(codex_error_info)) }]
        : [];
    }
    default:
      return [];
  }
}

export const codex: Adapter = {
  name: "codex",
  label: "Codex",
  showsPrompt: false,
  wake: (session, message) => ["codex", "queue", "--thread", session, `--message=${message}`],
  stopNote: "Codex lets no hook end a turn, so it was told to stop and every further tool call is refused.",
  isHeadless: ({ args }) =>
    hasSubcommand(args, ["exec", "e", "review"], /^(?:-[pCm]|--profile|--cd|--add-dir|--model|resume|fork)$/),
  scene: commonScene,
  happening,
  output,
  recorded,
};
