import { asObject, type JsonObject, objectsIn } from "@/lib/values/json";
import type { HookContext, HookEvent, Hooks, Reaction, ToolResult, TranscriptEntry } from "../shared/hooks/adapter";
import { commonContext, commonEvent, denial, failure, forEvent, toolCall } from "../shared/hooks/common";
import { count } from "../shared/hooks/fields";
import { approval, questionId, questions } from "../shared/hooks/prompts";
import { contentText, text } from "../shared/values";
import { pendingWork, promptScheduledBy, tasksInNotification, tasksInResult } from "./background";
import { ELICITATION, elicitation, elicitationNotice, elicitationOutput } from "./elicitation";
import { isInjected, parseRow, repeatsConversation } from "./parser";
import { describeCall, statusOf } from "./tools";

const PLAN = "ExitPlanMode";
/** The values of a prompt's `source` that are no person. Many payloads have none. */
const AUTOMATIC_SOURCES: unknown[] = ["system", "loop_wakeup", "schedule_wakeup", "poll_event"];

function context(payload: JsonObject): HookContext | null {
  const common = commonContext(payload);
  if (!common) return null;
  const contextWindow = count(asObject(payload.context_window).context_window_size);
  if (!common.agent) return { ...common, contextWindow };
  const id = common.agent.run;
  const main = text(payload.transcript_path)?.replace(/\.jsonl$/, "");
  const records = text(payload.agent_transcript_path) ?? (main && `${main}/subagents/agent-${id}.jsonl`);
  // A subagent's id is only unique within its conversation.
  return { ...common, contextWindow, records, agent: { ...common.agent, run: `${common.session}:${id}` } };
}

function success(payload: JsonObject): ToolResult {
  // An edit's response repeats the whole file.
  const { originalFile: _, ...response } = asObject(payload.tool_response);
  const durationMs = count(payload.duration_ms);
  if (typeof response.stdout !== "string") {
    return { ok: true, durationMs, output: Object.keys(response).length > 0 ? response : payload.tool_response };
  }
  const output = [response.stdout, text(response.stderr)].filter(Boolean).join("\n");
  const task = text(response.backgroundTaskId);
  if (task) return { status: "running", task, durationMs, output };
  return response.interrupted === true
    ? { ok: false, status: "cancelled", durationMs, output }
    : { ok: true, durationMs, output };
}

function failed(payload: JsonObject): ToolResult {
  const output = text(payload.error) ?? "";
  const code = /^Exit code (\d+)/.exec(output)?.[1];
  const status = payload.is_interrupt === true ? "cancelled" : statusOf(output);
  return {
    ok: false,
    status,
    output,
    exitCode: code ? Number(code) : undefined,
    durationMs: count(payload.duration_ms),
  };
}

function permission(payload: JsonObject): HookEvent {
  const { tool, input } = toolCall(payload);
  // It suggests no rule when an `ask` rule is why it asks, and then it also refuses an edited input.
  const editable = tool !== PLAN && objectsIn(payload.permission_suggestions).length > 0;
  const asked = tool === "AskUserQuestion" ? questions(asObject(input).questions) : undefined;
  return {
    kind: "permission",
    tool,
    input,
    prompt: asked ?? approval(tool, input, { cwd: text(payload.cwd), editable }),
  };
}

function event(payload: JsonObject): HookEvent | null {
  const lastWords = text(payload.last_assistant_message);
  switch (payload.hook_event_name) {
    case "UserPromptSubmit": {
      const prompt = text(payload.prompt) ?? "";
      const typed = !isInjected(prompt) && !AUTOMATIC_SOURCES.includes(payload.source);
      const maybeScheduled = payload.source !== "user";
      return { kind: "prompt", text: prompt, typed, maybeScheduled, ended: typed ? [] : tasksInNotification(prompt) };
    }
    case "PreToolUse":
      return { kind: "before_tool", ...toolCall(payload) };
    case "PermissionRequest":
      return permission(payload);
    case "Elicitation":
      return elicitation(payload);
    case "Notification":
      return elicitationNotice(payload);
    case "ElicitationResult":
      return { kind: "dialog_closed", tool: ELICITATION };
    case "PostToolUse": {
      const scheduled = promptScheduledBy(payload.tool_name, payload.tool_input);
      const ended = tasksInResult(text(payload.tool_name), payload.tool_input, payload.tool_response);
      return { kind: "after_tool", ...toolCall(payload), ...success(payload), ended, scheduled };
    }
    case "PostToolUseFailure":
      return { kind: "after_tool", ...toolCall(payload), ...failed(payload) };
    case "PostToolBatch": {
      const calls = objectsIn(payload.tool_calls).map((one) => ({
        call: String(one.tool_use_id),
        output: one.tool_response,
        status: statusOf(contentText(one.tool_response)),
      }));
      return { kind: "calls_over", calls };
    }
    case "Stop":
      return { kind: "turn_end", lastWords, pending: pendingWork(payload) };
    case "StopFailure":
      return {
        kind: "api_failure",
        ...failure(lastWords ?? text(payload.error) ?? "No reason was given.", text(payload.error)),
      };
    default:
      return commonEvent(payload);
  }
}

function allowed(payload: JsonObject, reaction: Extract<Reaction, { kind: "allow" | "answer" }>): object {
  const input = asObject(payload.tool_input);
  if (reaction.kind === "answer") {
    const pairs = objectsIn(input.questions).map((one, index) => [
      one.question,
      reaction.answers[questionId(index)]?.join(", "),
    ]);
    return { updatedInput: { ...input, answers: Object.fromEntries(pairs) } };
  }
  // A plan counts as approved only with its input. With no mode set here, Claude Code returns to the one before planning.
  return { updatedInput: payload.tool_name === PLAN ? input : reaction.input };
}

const output: Hooks["output"] = (reaction, payload, { env, headless }) => {
  if (payload.hook_event_name === "Elicitation") return elicitationOutput(reaction, payload);
  switch (reaction.kind) {
    case "allow":
    case "answer":
      return forEvent(payload, { decision: { behavior: "allow", ...allowed(payload, reaction) } });
    case "deny":
      return denial(payload, reaction.text);
    case "undecided":
      // A program built on the Agent SDK may have a prompt of its own. Plain `-p` has none.
      return headless && !/^sdk-(?!cli$)/.test(env.CLAUDE_CODE_ENTRYPOINT ?? "")
        ? denial(payload, reaction.text)
        : null;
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

function parseRecord(record: JsonObject): TranscriptEntry[] {
  const row = parseRow(record);
  // A running total, so each replaces the one before.
  if (row?.kind === "cost") return [{ kind: "usage", call: "cost-state", costUsd: row.costUsd }];
  if (row?.kind === "user" && row.texts && repeatsConversation(row.agent)) return [{ kind: "copied_so_far" }];
  if (row?.kind !== "assistant" || !row.reply) return [];
  const { reply: call, model, tokens, cacheWriteHourTokens, apiError } = row;
  const words = text(row.text);
  if (row.requestedElsewhere) return [{ kind: "copied" }];
  if (apiError)
    return [
      { kind: "failure", ...failure(words ?? "No reason was given.", apiError.code), resetsAt: apiError.resetsAt },
    ];
  if (row.synthetic) return [];
  const entries: TranscriptEntry[] = [
    { kind: "usage", call, model, ...tokens, cacheWriteHourTokens, inputTokens: tokens.inputTokens ?? 0 },
  ];
  for (const inner of row.innerCalls)
    entries.push({ kind: "usage", call: `${call}:${inner.index}`, model: inner.model, ...inner.tokens, inner: true });
  for (const { id } of row.calls) if (id) entries.push({ kind: "issued", call: id, batch: call });
  return words ? [...entries, { kind: "words", text: words }] : entries;
}

/** Claude Code keeps an entrypoint that it inherits, as from an editor's agent that starts `claude -p`, so its arguments count too. */
const isHeadless: Hooks["isHeadless"] = ({
  env: { CLAUDE_CODE_ENTRYPOINT: entrypoint = "cli" },
  args,
  hasTerminal,
  readsKeys,
}) => {
  if (entrypoint.startsWith("sdk") || entrypoint.endsWith("github-action")) return true;
  // Split at spaces, a prompt may hold a `-p` too.
  if (readsKeys) return false;
  const options = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  // An editor or the desktop app feeds it a person's prompts this way.
  if (/(?:^|\0)--input-format[=\0]stream-json/.test(options.join("\0"))) return false;
  return (
    options.some((arg) => /^(?:--print|-c?pc?)$/.test(arg)) ||
    (entrypoint !== "cli" && !hasTerminal && /claude/.test(args[0] ?? ""))
  );
};

export const hooks: Hooks = {
  isHeadless,
  context,
  event,
  output,
  describeCall,
  parseRecord,
};
