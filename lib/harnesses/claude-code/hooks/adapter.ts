import type { Adapter, Happening, Reaction, Recorded, Scene, ToolResult } from "../../hooks/adapter";
import { commonScene, denial, failure, forEvent, toolCall } from "../../hooks/common";
import { count, type Fields, fields, list, sum, text, textOfParts } from "../../hooks/fields";
import { approval, questionId, questions } from "../../hooks/prompts";

const PLAN = "ExitPlanMode";

function scene(payload: Fields): Scene | null {
  const common = commonScene(payload);
  if (!common) return null;
  const contextWindow = count(fields(payload.context_window).context_window_size);
  if (!common.agent) return { ...common, contextWindow };
  const id = common.agent.run;
  const main = text(payload.transcript_path)?.replace(/\.jsonl$/, "");
  const records = text(payload.agent_transcript_path) ?? (main && `${main}/subagents/agent-${id}.jsonl`);
  // A subagent's id is only unique within its conversation.
  return { ...common, contextWindow, records, agent: { ...common.agent, run: `${common.session}:${id}` } };
}

function success(payload: Fields): ToolResult {
  // An edit's response repeats the whole file.
  const { originalFile: _, ...response } = fields(payload.tool_response);
  const durationMs = count(payload.duration_ms);
  if (typeof response.stdout !== "string") {
    return { ok: true, durationMs, output: Object.keys(response).length > 0 ? response : payload.tool_response };
  }
  const output = [response.stdout, text(response.stderr)].filter(Boolean).join("\n");
  // A command that was only started has not passed.
  return { ok: response.backgroundTaskId ? undefined : response.interrupted !== true, durationMs, output };
}

function failed(payload: Fields): ToolResult {
  const output = text(payload.error) ?? "";
  const code = /^Exit code (\d+)/.exec(output)?.[1];
  return { ok: false, output, exitCode: code ? Number(code) : undefined, durationMs: count(payload.duration_ms) };
}

function permission(payload: Fields): Happening {
  const { tool, input } = toolCall(payload);
  // It suggests no rule when an `ask` rule is why it asks, and then it also refuses an edited input.
  const editable = tool !== PLAN && list(payload.permission_suggestions).length > 0;
  const asked = tool === "AskUserQuestion" ? questions(fields(input).questions) : undefined;
  return {
    kind: "permission",
    tool,
    input,
    prompt: asked ?? approval(tool, input, { cwd: text(payload.cwd), editable }),
  };
}

function happening(payload: Fields): Happening | null {
  const lastWords = text(payload.last_assistant_message);
  switch (payload.hook_event_name) {
    case "SessionStart":
      return payload.source === "compact" ? null : { kind: "session_start", forked: payload.source === "fork" };
    case "UserPromptSubmit": {
      const prompt = text(payload.prompt) ?? "";
      return { kind: "prompt", text: prompt, typed: !/^\s*<(?:task-notification|system-reminder)>/.test(prompt) };
    }
    case "PreToolUse":
      return { kind: "before_tool", ...toolCall(payload) };
    case "PermissionRequest":
      return permission(payload);
    case "PostToolUse":
      return { kind: "after_tool", ...toolCall(payload), ...success(payload) };
    case "PostToolUseFailure":
      return { kind: "after_tool", ...toolCall(payload), ...failed(payload) };
    case "PostToolBatch": {
      const calls = list(payload.tool_calls).map((one) => ({
        call: String(one.tool_use_id),
        output: one.tool_response,
      }));
      return { kind: "calls_over", calls };
    }
    case "Stop":
      return { kind: "turn_end", lastWords, workInBackground: list(payload.background_tasks).length > 0 };
    case "StopFailure":
      return {
        kind: "api_failure",
        ...failure(lastWords ?? text(payload.error) ?? "No reason was given.", text(payload.error)),
      };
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

function allowed(payload: Fields, reaction: Extract<Reaction, { kind: "allow" | "answer" }>): object {
  const input = fields(payload.tool_input);
  if (reaction.kind === "answer") {
    const pairs = list(input.questions).map((one, index) => [
      one.question,
      reaction.answers[questionId(index)]?.join(", "),
    ]);
    return { updatedInput: { ...input, answers: Object.fromEntries(pairs) } };
  }
  if (payload.tool_name !== PLAN) return { updatedInput: reaction.input };
  // Approving a plan is not approving every edit in it.
  return { updatedInput: input, updatedPermissions: [{ type: "setMode", mode: "default", destination: "session" }] };
}

const output: Adapter["output"] = (reaction, payload, { env }) => {
  switch (reaction.kind) {
    case "allow":
    case "answer":
      return forEvent(payload, { decision: { behavior: "allow", ...allowed(payload, reaction) } });
    case "deny":
      return denial(payload, reaction.text);
    case "undecided":
      // A program built on the Agent SDK may have a prompt of its own. Plain `-p` has none.
      return env.CLAUDE_CODE_ENTRYPOINT === "sdk-cli" ? denial(payload, reaction.text) : null;
    case "inform":
      return forEvent(payload, { additionalContext: reaction.text });
    case "continue":
      return { decision: "block", reason: reaction.text };
    case "halt":
      if (payload.hook_event_name === "PermissionRequest") {
        return forEvent(payload, { decision: { behavior: "deny", message: reaction.text, interrupt: true } });
      }
      // Without the denial, the pending tool would still run.
      return {
        continue: false,
        stopReason: reaction.text,
        ...(payload.hook_event_name === "PreToolUse" && denial(payload, reaction.text)),
      };
  }
};

function recorded(record: Fields): Recorded[] {
  // A running total, so each replaces the one before.
  if (record.type === "cost-state") return [{ kind: "usage", call: "cost-state", costUsd: count(record.totalCostUSD) }];
  const message = fields(record.message);
  const [call, words, usage] = [text(message.id), textOfParts(message.content), fields(message.usage)];
  if (record.type !== "assistant" || !call) return [];
  if (text(record.requestSessionId) && record.requestSessionId !== record.sessionId) return [{ kind: "copied" }];
  if (record.isApiErrorMessage)
    return [{ kind: "failure", ...failure(words ?? "No reason was given.", text(record.error)) }];
  if (message.model === "<synthetic>") return [];
  const tokens = {
    inputTokens: sum(usage.input_tokens, usage.cache_read_input_tokens, usage.cache_creation_input_tokens),
    outputTokens: count(usage.output_tokens),
    cacheReadTokens: count(usage.cache_read_input_tokens),
    cacheWriteTokens: count(usage.cache_creation_input_tokens),
  };
  return [
    { kind: "usage", call, model: text(message.model), ...tokens },
    ...(words ? [{ kind: "words" as const, text: words }] : []),
  ];
}

export const claudeCode: Adapter = {
  name: "claude-code",
  label: "Claude Code",
  showsPrompt: true,
  wake: "hook",
  mostContinuations: 8,
  costAtExit: true,
  isHeadless: ({ env }) => env.CLAUDE_CODE_ENTRYPOINT?.startsWith("sdk") ?? false,
  scene,
  happening,
  output,
  recorded,
};
