// OpenCode has a plugin instead of hooks. Loopwatch's plugin passes each event to the hook as
// `{event, session, agent, cwd, records, …}`, and carries out the reaction that comes back.

import { imageEvidence } from "@/lib/core/attachments/inline-images";
import { asObject, type JsonObject } from "@/lib/values/json";
import type { HookEvent, Hooks, TranscriptEntry } from "../shared/hooks/adapter";
import { type Syntax, trustedArguments } from "../shared/hooks/command-line";
import { failure, hasSubcommand } from "../shared/hooks/common";
import { count } from "../shared/hooks/fields";
import { approval, questionId, questions } from "../shared/hooks/prompts";
import { text } from "../shared/values";
import { tokensOf } from "./tokens";
import { describeCall, endingOf, statusOf } from "./tools";

function permissionInput({ permission, metadata, patterns, input }: JsonObject): unknown {
  const { diff, filepath } = asObject(metadata);
  if (permission === "edit" && text(diff)) return { file_path: filepath, patch: diff };
  return input ?? { ...asObject(metadata), patterns };
}

/** OpenCode also asks about things that are no tool, such as leaving the project's folder. */
const CONCERNS: Record<string, string> = {
  external_directory: "It reaches outside the project's folder.",
  doom_loop: "OpenCode saw the same call several times in a row.",
};

function event(payload: JsonObject): HookEvent | null {
  const tool = text(payload.tool) ?? text(payload.permission) ?? "tool";
  const call = { call: text(payload.call), tool, input: payload.input };
  const cwd = text(payload.cwd);
  switch (payload.event) {
    case "chat.message":
      return { kind: "prompt", text: text(payload.text) ?? "", typed: payload.synthetic !== true };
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
    case "tool.execute.after":
      return {
        kind: "after_tool",
        ...call,
        output: payload.output,
        evidence: imageEvidence(payload.attachments),
        ...endingOf(asObject(payload.metadata).exit, payload.output),
      };
    case "tool.error": {
      const over = call.call && { call: call.call, output: payload.error, status: statusOf(text(payload.error)) };
      return over ? { kind: "calls_over", calls: [over] } : null;
    }
    case "session.idle":
      return { kind: payload.agent ? "subagent_end" : "turn_end" };
    case "session.retry":
      return {
        kind: "api_failure",
        ...failure(text(payload.message) ?? "No reason was given."),
        retryAt: count(payload.next),
      };
    case "retry.wait":
      return { kind: "retry_wait", ...failure(text(payload.message) ?? ""), retryAt: count(payload.next) ?? 0 };
    case "session.error": {
      const { name, data } = asObject(payload.error);
      if (name === "MessageAbortedError") return { kind: "interrupt" };
      return {
        kind: "api_failure",
        ...failure(text(asObject(data).message) ?? String(name), String(asObject(data).statusCode)),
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

const output: Hooks["output"] = (reaction, payload) => {
  if (reaction.kind !== "answer") return reaction;
  const asked = Array.isArray(payload.questions) ? payload.questions : [];
  return { kind: "answer", answers: asked.map((_, index) => reaction.answers[questionId(index)] ?? []) };
};

function parseRecord(record: JsonObject): TranscriptEntry[] {
  const [id, words, call] = [text(record.id), text(record.text), text(record.callID)];
  if (record.type === "text") return words ? [{ kind: "words", text: words }] : [];
  if (call) return [{ kind: "issued", call, batch: text(record.messageID) }];
  const usage = tokensOf(record);
  return id && usage.inputTokens ? [{ kind: "usage", call: id, model: text(record.modelID), ...usage }] : [];
}

const SYNTAX: Syntax = { subcommands: ["run"], prompts: /^--prompt$/ };

export const hooks: Hooks = {
  isHeadless: (harness) => hasSubcommand(trustedArguments(harness, SYNTAX), ["run"], /^--(?:agent|prompt)$/),
  context(payload) {
    const [session, id] = [text(payload.session), text(asObject(payload.agent).id)];
    const agent = id ? { run: id, title: text(asObject(payload.agent).title) } : undefined;
    return session
      ? { session, agent, cwd: text(payload.cwd), records: Array.isArray(payload.records) ? payload.records : [] }
      : null;
  },
  event,
  output,
  describeCall,
  parseRecord,
};
