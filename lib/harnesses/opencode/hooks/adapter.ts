// OpenCode has a plugin instead of hooks. Loopwatch's plugin passes each event to the hook as
// `{event, session, agent, cwd, records, …}`, and carries out the reaction that comes back.
import type { Adapter, Happening, Recorded } from "../../hooks/adapter";
import { failure, hasSubcommand } from "../../hooks/common";
import { count, type Fields, fields, sum, text } from "../../hooks/fields";
import { approval, questionId, questions } from "../../hooks/prompts";

function permissionInput({ permission, metadata, patterns, input }: Fields): unknown {
  const { diff, filepath } = fields(metadata);
  if (permission === "edit" && text(diff)) return { file_path: filepath, patch: diff };
  return input ?? { ...fields(metadata), patterns };
}

/** OpenCode also asks about things that are no tool, such as leaving the project's folder. */
const CONCERNS: Record<string, string> = {
  external_directory: "It reaches outside the project's folder.",
  doom_loop: "OpenCode saw the same call several times in a row.",
};

function happening(payload: Fields): Happening | null {
  const tool = text(payload.tool) ?? text(payload.permission) ?? "tool";
  const call = { call: text(payload.call), tool, input: payload.input };
  const cwd = text(payload.cwd);
  switch (payload.event) {
    case "chat.message":
      return { kind: "prompt", text: text(payload.text) ?? "", typed: true };
    case "tool.execute.before": {
      const prompt = payload.willAsk ? approval(tool, call.input, { cwd, editable: false }) : undefined;
      return { kind: "before_tool", ...call, prompt };
    }
    case "permission.asked": {
      const prompt = approval(tool, permissionInput(payload), { cwd, editable: false });
      const context = [CONCERNS[String(payload.permission)], prompt.context].filter(Boolean).join("\n\n") || undefined;
      return { kind: "permission", ...call, prompt: { ...prompt, context } };
    }
    case "question.asked": {
      const prompt = questions(payload.questions);
      return prompt ? { kind: "permission", ...call, prompt } : null;
    }
    case "replied":
      return call.call ? { kind: "answered_at_terminal", call: call.call } : null;
    case "tool.execute.after": {
      const { exit } = fields(payload.metadata);
      // A command that was killed has an exit of null.
      return {
        kind: "after_tool",
        ...call,
        output: payload.output,
        exitCode: count(exit),
        ok: exit === undefined || exit === 0,
      };
    }
    case "tool.error":
      return call.call ? { kind: "calls_over", calls: [{ call: call.call, output: payload.error }] } : null;
    case "session.idle":
      return { kind: payload.agent ? "subagent_end" : "turn_end" };
    case "session.retry":
      return {
        kind: "api_failure",
        ...failure(text(payload.message) ?? "No reason was given."),
        retryAt: count(payload.next),
      };
    case "session.error": {
      const { name, data } = fields(payload.error);
      if (name === "MessageAbortedError") return { kind: "interrupt" };
      return {
        kind: "api_failure",
        ...failure(text(fields(data).message) ?? String(name), String(fields(data).statusCode)),
      };
    }
    case "session.compacted":
      return { kind: "compacted" };
    case "dispose":
      return { kind: "session_end" };
    default:
      return null;
  }
}

const output: Adapter["output"] = (reaction, payload) => {
  if (reaction.kind !== "answer") return reaction;
  const asked = Array.isArray(payload.questions) ? payload.questions : [];
  return { kind: "answer", answers: asked.map((_, index) => reaction.answers[questionId(index)] ?? []) };
};

function recorded(record: Fields): Recorded[] {
  const [call, words, tokens] = [text(record.id), text(record.text), fields(record.tokens)];
  if (record.type === "text") return words ? [{ kind: "words", text: words }] : [];
  const cache = fields(tokens.cache);
  const usage = {
    inputTokens: sum(tokens.input, cache.read, cache.write),
    outputTokens: sum(tokens.output, tokens.reasoning),
    cacheReadTokens: count(cache.read),
    cacheWriteTokens: count(cache.write),
    // OpenCode says 0 for a model whose price it does not know.
    costUsd: count(record.cost) || undefined,
  };
  return call && usage.inputTokens > 0 ? [{ kind: "usage", call, model: text(record.modelID), ...usage }] : [];
}

export const opencode: Adapter = {
  name: "opencode",
  label: "OpenCode",
  showsPrompt: true,
  wake: "hook",
  isHeadless: ({ args }) => hasSubcommand(args, ["run"], /^--(?:agent|prompt)$/),
  scene(payload) {
    const [session, id] = [text(payload.session), text(fields(payload.agent).id)];
    const agent = id ? { run: id, title: text(fields(payload.agent).title) } : undefined;
    return session
      ? { session, agent, cwd: text(payload.cwd), records: Array.isArray(payload.records) ? payload.records : [] }
      : null;
  },
  happening,
  output,
  recorded,
};
