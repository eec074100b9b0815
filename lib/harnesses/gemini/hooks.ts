import { imageEvidence } from "@/lib/core/attachments/inline-images";
import { asObject, type JsonObject } from "@/lib/values/json";
import type { HookEvent, Hooks, Prompt, ToolCall, ToolResult, TranscriptEntry } from "../shared/hooks/adapter";
import { type Syntax, trustedArguments } from "../shared/hooks/command-line";
import { commonContext, failure, forEvent, toolCall } from "../shared/hooks/common";
import { textOfParts } from "../shared/hooks/fields";
import { approval, questions } from "../shared/hooks/prompts";
import { text } from "../shared/values";
import { parseRow } from "./parser";
import { describeCall, isInjected, SHELL, statusOf } from "./tools";

const GATED = [SHELL, "write_file", "replace"];

function result(tool: string, response: JsonObject): ToolResult {
  const content = (textOfParts(response.llmContent) ?? "").replace(
    /^<untrusted_context>\n|\n<\/untrusted_context>$/g,
    "",
  );
  if (response.error) {
    const output = text(asObject(response.error).message) ?? content;
    return { ok: false, output, status: statusOf(output) };
  }
  if (tool !== SHELL) return { ok: true, output: content, evidence: imageEvidence(response.llmContent) };
  // How the command ended is in labelled lines after its output.
  const lines = content.replace(/^Output: /, "").split("\n");
  const footer = lines.splice(
    lines.findLastIndex((line) => !/^(?:Exit Code|Signal|Background PIDs|Process Group PGID): /.test(line)) + 1,
  );
  const code = footer.findLast((line) => line.startsWith("Exit Code: "))?.slice("Exit Code: ".length);
  const exitCode = code && /^\d+$/.test(code) ? Number(code) : undefined;
  const killed =
    footer.some((line) => line.startsWith("Signal: ")) || /^Command was (?:automatically )?cancelled/.test(content);
  // With no footer it has not ended: it went to the background.
  const status = killed || footer.length === 0 ? statusOf(content) : undefined;
  return { output: lines.join("\n"), exitCode, status, ok: killed ? false : footer.length > 0 ? !exitCode : undefined };
}

function promptFor({ tool, input }: ToolCall, payload: JsonObject, gate: boolean): Prompt | undefined {
  if (tool === "ask_user") return questions(asObject(input).questions);
  return gate && GATED.includes(tool) ? approval(tool, input, { cwd: text(payload.cwd), editable: true }) : undefined;
}

function terminalPrompt(payload: JsonObject): HookEvent | null {
  const details = asObject(payload.details);
  // A question was filed when its tool was called.
  if (payload.notification_type !== "ToolPermission" || details.type === "ask_user") return null;
  const [tool, input]: [string, JsonObject] =
    details.type === "exec"
      ? [SHELL, { command: details.command }]
      : details.type === "edit"
        ? ["replace", { file_path: details.filePath, patch: details.fileDiff }]
        : [text(details.toolName) ?? text(details.title) ?? "a tool", { description: details.prompt }];
  return {
    kind: "terminal_prompt",
    tool,
    input,
    prompt: approval(tool, input, { cwd: text(payload.cwd), editable: false }),
  };
}

const event: Hooks["event"] = (payload, { gate }) => {
  const call = toolCall(payload);
  switch (payload.hook_event_name) {
    case "SessionStart":
      return { kind: "session_start", forked: false };
    case "BeforeAgent":
      return { kind: "prompt", text: text(payload.prompt) ?? "", typed: !isInjected(text(payload.prompt) ?? "") };
    case "BeforeTool":
      return { kind: "before_tool", ...call, prompt: promptFor(call, payload, gate) };
    case "Notification":
      return terminalPrompt(payload);
    case "AfterTool":
      return { kind: "after_tool", ...call, ...result(call.tool, asObject(payload.tool_response)) };
    case "AfterAgent":
      // Its `prompt_response` runs together all that was said in the turn, so the transcript's last words are better.
      return { kind: "turn_end", lastWords: payload.transcript_path ? undefined : text(payload.prompt_response) };
    case "PreCompress":
      // As "auto" it fires before every model call, whether or not anything is compressed.
      return payload.trigger === "manual" ? { kind: "compacted", trigger: "manual" } : null;
    case "SessionEnd":
      return { kind: "session_end" };
    default:
      return null;
  }
};

const output: Hooks["output"] = (reaction, payload, { headless }) => {
  switch (reaction.kind) {
    case "allow":
      return { decision: "allow", ...(reaction.input && forEvent(payload, { tool_input: reaction.input })) };
    case "answer":
    case "deny":
    case "continue":
      return { decision: "deny", reason: reaction.text };
    case "undecided":
      if (headless) return { decision: "deny", reason: reaction.text };
      // A gated tool is allowed in advance, so saying nothing would run it.
      return payload.tool_name === "ask_user" ? null : { decision: "ask" };
    case "inform":
      return forEvent(payload, { additionalContext: reaction.text });
    case "halt":
      return { continue: false, stopReason: reaction.text };
  }
};

function parseRecord(record: JsonObject): TranscriptEntry[] {
  const { message } = parseRow(record);
  const words = text(message?.text);
  if (message?.kind === "error" && words) return [{ kind: "failure", ...failure(words) }];
  if (message?.kind === "cancelled") return [{ kind: "interrupt" }];
  if (message?.kind !== "model" || !message.id) return [];
  const found = message.calls
    .filter(({ scheduled }) => scheduled)
    .map(({ id, tool, input }): TranscriptEntry => ({ kind: "call", call: String(id), tool: String(tool), input }));
  for (const { id: call, result } of message.calls) {
    if (!call) continue;
    found.push({ kind: "issued", call, batch: message.id });
    if (result?.status && result.status !== "running")
      found.push({ kind: "no_result", call, status: result.status, output: result.output });
  }
  if (words) found.push({ kind: "words", text: words });
  if (!message.tokens) return found;
  const { inputTokens = 0, outputTokens = 0, cacheReadTokens } = message.tokens;
  return [
    ...found,
    { kind: "usage", call: message.id, model: message.model, inputTokens, outputTokens, cacheReadTokens },
  ];
}

const SYNTAX: Syntax = {
  switches: /^(?:-[yds]|--(?:yolo|debug|sandbox|skip-trust|screen-reader))$/,
  lists: /^(?:-e|--(?:extensions|allowed-[\w-]+|include-directories|(?:admin-)?policy))$/,
  prompts: /^(?:-[ip]|--prompt(?:-interactive)?)$/,
};

export const hooks: Hooks = {
  isHeadless: ({ hasTerminal, ...harness }) =>
    trustedArguments(harness, SYNTAX).some((arg) => /^(?:-p|--prompt)(?:=|$)/.test(arg)) ||
    (!hasTerminal && harness.args.some((arg) => /gemini(?:\.js)?$/.test(arg))),
  context: commonContext,
  event,
  output,
  describeCall,
  parseRecord,
};
