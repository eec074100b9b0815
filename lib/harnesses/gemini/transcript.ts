import type { Format } from "@/lib/harnesses/transcripts/format";
import type { Result, Story } from "@/lib/harnesses/transcripts/story";
import { amount, lastName, object, objects, sum, text, wordsIn } from "@/lib/harnesses/transcripts/values";
import type { JsonObject } from "@/lib/protocol/json";
import { tail } from "@/lib/protocol/text";

const ENDED = new Set(["success", "error", "cancelled"]);

function resultOf(call: JsonObject): Result {
  const response = object(object(objects(call.result)[0]?.functionResponse).response);
  const output = text(response.error) ?? text(response.output) ?? text(call.resultDisplay) ?? wordsIn(call.result);
  // A command that fails still has the status "success". Its exit code is only in the text.
  const codes = call.name === "run_shell_command" ? [...tail(output, 400).matchAll(/^Exit Code: (\d{1,3})\b/gm)] : [];
  const exitCode = amount(codes.at(-1)?.[1]);
  return {
    output,
    exitCode,
    ok: call.status !== "error" && call.status !== "cancelled" && !response.error && !exitCode,
  };
}

/** A message is written again each time that it gains tokens or calls. Its ids make the repeats harmless. */
function readMessage(story: Story, message: JsonObject): void {
  const id = text(message.id);
  if (!id) return;
  story.at(message.timestamp);
  const parts = Array.isArray(message.content) ? message.content : [message.content];
  const words = wordsIn(parts.filter((part) => !object(part).thought));
  if (message.type === "user" && !words.startsWith("<session_context>")) {
    story.prompt(id, wordsIn(message.displayContent) || words, !/^\/\w+$/.test(words));
  }
  if (message.type !== "gemini") return;
  const tokens = object(message.tokens);
  story.learn({ model: text(message.model) });
  story.use(id, text(message.model), {
    inputTokens: sum(tokens.input, tokens.tool),
    outputTokens: sum(tokens.output, tokens.thoughts),
    cacheReadTokens: amount(tokens.cached),
  });
  story.say(id, words);
  for (const [index, call] of objects(message.toolCalls).entries()) {
    const name = `${id}:${text(call.id) ?? index}`;
    story.startTool(name, text(call.name), call.args);
    story.at(call.timestamp);
    if (call.result || ENDED.has(text(call.status) ?? "")) story.finishTool(name, resultOf(call));
  }
}

/** JSON Lines of a header, messages and `$set` patches; in older versions, one document with `messages`. */
export const geminiChat: Format = {
  name: "Gemini CLI",
  recognises: (row) =>
    (typeof row.sessionId === "string" && ("projectHash" in row || ("startTime" in row && "lastUpdated" in row))) ||
    ((row.type === "gemini" || row.type === "user") && typeof row.id === "string" && "content" in row),
  open(story, origin) {
    let key: string | undefined;
    let parent: string | undefined;
    let repo: string | undefined;
    let summary: string | undefined;
    return {
      read(row) {
        const fields = { ...row, ...object(row.$set) };
        // Without a header, the first message's id is the one lasting name that the chat has.
        key ??= text(row.sessionId) ?? text(row.id);
        // A subagent's chat lies in a folder named after its parent's session.
        if (row.kind === "subagent" && origin.folder !== "chats") parent = origin.folder;
        repo ??= lastName(Array.isArray(fields.directories) && fields.directories[0]);
        summary = text(fields.summary) ?? summary;
        story.at(row.startTime);
        for (const message of "type" in row ? [row] : objects(fields.messages)) {
          if (message.type !== "user" && message.type !== "gemini") continue;
          if (key) story.begin(key, { harness: "gemini", parent, repo });
          readMessage(story, message);
        }
      },
      end: () => story.rename(summary),
    };
  },
};
