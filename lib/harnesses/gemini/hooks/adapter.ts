import type { Adapter, Happening, Prompt, Recorded, ToolCall, ToolResult } from "../../hooks/adapter";
import { commonScene, failure, forEvent, toolCall } from "../../hooks/common";
import { count, type Fields, fields, list, sum, text, textOfParts } from "../../hooks/fields";
import { approval, questions } from "../../hooks/prompts";

const SHELL = "run_shell_command";
const GATED = [SHELL, "write_file", "replace"];

function result(tool: string, response: Fields): ToolResult {
  const content = (textOfParts(response.llmContent) ?? "").replace(
    /^<untrusted_context>\n|\n<\/untrusted_context>$/g,
    "",
  );
  if (response.error) return { ok: false, output: text(fields(response.error).message) ?? content };
  if (tool !== SHELL) return { ok: true, output: content };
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
  return { output: lines.join("\n"), exitCode, ok: killed ? false : footer.length > 0 ? !exitCode : undefined };
}

function promptFor({ tool, input }: ToolCall, payload: Fields, gate: boolean): Prompt | undefined {
  if (tool === "ask_user") return questions(fields(input).questions);
  return gate && GATED.includes(tool) ? approval(tool, input, { cwd: text(payload.cwd), editable: true }) : undefined;
}

function terminalPrompt(payload: Fields): Happening | null {
  const details = fields(payload.details);
  // A question was filed when its tool was called.
  if (payload.notification_type !== "ToolPermission" || details.type === "ask_user") return null;
  const [tool, input]: [string, Fields] =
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

const happening: Adapter["happening"] = (payload, { gate }) => {
  const call = toolCall(payload);
  switch (payload.hook_event_name) {
    case "SessionStart":
      return { kind: "session_start", forked: false };
    case "BeforeAgent":
      return { kind: "prompt", text: text(payload.prompt) ?? "", typed: true };
    case "BeforeTool":
      return { kind: "before_tool", ...call, prompt: promptFor(call, payload, gate) };
    case "Notification":
      return terminalPrompt(payload);
    case "AfterTool":
      return { kind: "after_tool", ...call, ...result(call.tool, fields(payload.tool_response)) };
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

const output: Adapter["output"] = (reaction, payload, { headless }) => {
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

function recorded(record: Fields): Recorded[] {
  const [call, words, tokens] = [text(record.id), textOfParts(record.content), fields(record.tokens)];
  if (record.type === "error" && words) return [{ kind: "failure", ...failure(words) }];
  if (record.type === "info" && words === "Request cancelled.") return [{ kind: "interrupt" }];
  if (record.type !== "gemini" || !call) return [];
  const found = list(record.toolCalls)
    .filter(({ status }) => status === "scheduled")
    .map(({ id, name, args }): Recorded => ({ kind: "call", call: String(id), tool: String(name), input: args }));
  if (words) found.push({ kind: "words", text: words });
  if (!record.tokens) return found;
  const usage = {
    inputTokens: sum(tokens.input, tokens.tool),
    outputTokens: sum(tokens.output, tokens.thoughts),
    cacheReadTokens: count(tokens.cached),
  };
  return [...found, { kind: "usage", call, model: text(record.model), ...usage }];
}

export const gemini: Adapter = {
  name: "gemini",
  label: "Gemini CLI",
  showsPrompt: false,
  wake: "never",
  isHeadless: ({ args, hasTerminal }) =>
    args.some((arg) => /^(?:-p|--prompt)(?:=|$)/.test(arg)) ||
    (!hasTerminal && args.some((arg) => /gemini(?:\.js)?$/.test(arg))),
  scene: commonScene,
  happening,
  output,
  recorded,
};
