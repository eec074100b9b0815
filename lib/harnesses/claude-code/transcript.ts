import type { Format } from "@/lib/harnesses/transcripts/format";
import type { Story } from "@/lib/harnesses/transcripts/story";
import { amount, between, lastName, object, objects, sum, text, wordsIn } from "@/lib/harnesses/transcripts/values";
import { isObject, type JsonObject } from "@/lib/protocol/json";

/** What the CLI writes in the person's name: the output of local commands, and its own reminders. */
const NOT_A_PROMPT = /^<(?:local-command-|bash-(?:stdout|stderr)|system-reminder|task-notification|ide_)/;
const BOOKKEEPING_ROWS = new Set(["file-history-snapshot", "queue-operation", "permission-mode", "last-prompt"]);

function readPrompt(story: Story, id: string, words: string): void {
  const command = words.startsWith("<command-") && between(words, "<command-name>", "</command-name>");
  const shell = words.startsWith("<bash-input>") && between(words, "<bash-input>", "</bash-input>");
  if (command) {
    const given = between(words, "<command-args>", "</command-args>")?.trim() ?? "";
    // Only skills and the user's own commands open with <command-message>. /clear and /model set no task.
    story.prompt(id, `${command} ${given}`.trim(), words.startsWith("<command-message>"));
  } else if (shell) story.prompt(id, `! ${shell}`, false);
  else story.prompt(id, words, !words.startsWith("[Request interrupted"));
}

function readUser(story: Story, id: string, row: JsonObject): void {
  const { content } = object(row.message);
  const results = objects(content).filter((block) => block.type === "tool_result");
  for (const result of results) {
    const output = wordsIn(result.content);
    const code = result.is_error === true ? /^Exit code (\d{1,3})\b/.exec(output)?.[1] : undefined;
    story.finishTool(text(result.tool_use_id) ?? "", { output, ok: result.is_error !== true, exitCode: amount(code) });
  }
  if (results.length > 0 || row.isMeta || row.isCompactSummary) return;
  const parts = (Array.isArray(content) ? content : [content]).map((block) => wordsIn(block).trim());
  readPrompt(story, id, wordsIn(parts.filter((part) => !NOT_A_PROMPT.test(part))));
}

function readAssistant(story: Story, id: string, row: JsonObject): void {
  const message = object(row.message);
  const words = wordsIn(message.content);
  if (row.isApiErrorMessage) {
    story.idle(id, row.error === "rate_limit" || /limit/i.test(words) ? "rate_limited" : "resource_down", words);
    return;
  }
  if (message.model === "<synthetic>") return;
  const usage = object(message.usage);
  // A message takes a row for each of its blocks, and every one of them repeats its usage.
  story.use(text(message.id) ?? id, text(message.model), {
    inputTokens: sum(usage.input_tokens, usage.cache_read_input_tokens, usage.cache_creation_input_tokens),
    outputTokens: amount(usage.output_tokens),
    cacheReadTokens: amount(usage.cache_read_input_tokens),
    cacheWriteTokens: amount(usage.cache_creation_input_tokens),
    costUsd: amount(row.costUSD),
  });
  story.say(id, words);
  for (const [index, block] of objects(message.content).entries()) {
    if (block.type === "tool_use") story.startTool(text(block.id) ?? `${id}.${index}`, text(block.name), block.input);
  }
}

/** Each row names its own session, so history that a resumed session repeats goes to the run that it came from. */
function enter(story: Story, session: string, row: JsonObject): void {
  const agent = row.isSidechain === true ? (text(row.agentId) ?? "sidechain") : undefined;
  story.begin(agent ? `${session}:${agent}` : session, {
    harness: "claude-code",
    parent: agent && session,
    repo: lastName(row.cwd),
    branch: row.gitBranch === "HEAD" ? undefined : text(row.gitBranch),
  });
}

export const claudeCodeTranscript: Format = {
  name: "Claude Code",
  recognises: (row) =>
    (typeof row.sessionId === "string" && typeof row.uuid === "string" && "type" in row) ||
    (row.type === "summary" && "leafUuid" in row) ||
    BOOKKEEPING_ROWS.has(text(row.type) ?? ""),
  open(story) {
    let rows = 0;
    let chosenTitle: string | undefined;
    let writtenTitle: string | undefined;
    let costUsd: number | undefined;
    let main: string | undefined;
    return {
      read(row) {
        rows += 1;
        if (row.type === "custom-title") chosenTitle = text(row.customTitle);
        if (row.type === "ai-title") writtenTitle = text(row.aiTitle);
        if (row.type === "cost-state") costUsd = amount(row.totalCostUSD);
        const session = text(row.sessionId);
        // A fork opens with a copy of another session's rows, whose calls and tokens are that session's.
        if (!session || !isObject(row.message) || row.forkedFrom) return;
        if (row.isSidechain !== true) main = session;
        story.at(row.timestamp);
        enter(story, session, row);
        const id = text(row.uuid) ?? `${rows}`;
        if (row.type === "user") readUser(story, id, row);
        if (row.type === "assistant") readAssistant(story, id, row);
      },
      end() {
        // Older versions left a subagent's prompt out of its file.
        if (!main) return story.learn({ title: "Subagent" });
        story.begin(main, {});
        story.rename(chosenTitle ?? writtenTitle);
        // A running total, so each import's replaces the one before.
        story.use("session-cost", undefined, { costUsd });
      },
    };
  },
};
