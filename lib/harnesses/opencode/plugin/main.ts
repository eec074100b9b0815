// Runs inside OpenCode. It only carries events to the hook and the hook's reactions back.

import { hooks as adapter } from "@/lib/harnesses/opencode/hooks";
import { textOfParts } from "@/lib/harnesses/shared/hooks/fields";
import { asObject, type JsonObject, objectsIn } from "@/lib/values/json";
import { text } from "../../shared/values";
import { SESSION_VARIABLE } from "../manifest";
import { apiOf, type Client } from "./client";
import { Conversation } from "./conversation";
import { onEvent } from "./events";
import { willAsk } from "./will-ask";

type Context = { client: Client; directory: string; worktree: string };
type Call = { tool: string; sessionID: string; callID: string; args?: unknown };

/** Folders that have the plugin already, which happens when it is connected both user-wide and in a repository. */
const served = new Set<string>();
/** `opencode run` disposes of its plugins when the turn ends, and loads them anew if that turn is continued. */
const closing = new Map<string, object>();

function hooksFor(command: string[], { client, directory, worktree }: Context) {
  const api = apiOf(client);
  const headless = adapter.isHeadless({ env: process.env, args: process.argv, hasTerminal: false });
  const conversations = new Map<string, Conversation>();
  const handling = new Set<Promise<unknown>>();

  function conversationOf(id: string): Conversation {
    const found = conversations.get(id) ?? new Conversation(id, { command, cwd: directory });
    conversations.set(id, found);
    return found;
  }
  /** Not awaited, since the abort waits for the very hook that calls it. */
  const abort = (session: string) => void api.abort(session).catch(() => {});

  const hooks = {
    async event({ event }: { event: { type: string; properties: JsonObject } }) {
      const { sessionID, info, part } = event.properties;
      const id =
        text(sessionID) ??
        text(asObject(info ?? part).sessionID) ??
        (event.type.startsWith("session.") && text(asObject(info).id));
      if (!id) return;
      // OpenCode refuses a reply to a prompt that has just closed, which needs no handling.
      const work = onEvent(api, conversationOf(id), event.type, event.properties, headless).catch(() => {});
      handling.add(work);
      void work.then(() => handling.delete(work));
    },

    async "chat.message"(
      { sessionID }: { sessionID: string },
      { message, parts }: { message: JsonObject; parts: JsonObject[] },
    ) {
      const conversation = conversationOf(sessionID);
      conversation.beginTurn({ agent: message.agent, model: message.model });
      const typed = objectsIn(parts).filter((part) => part.type === "text" && !part.synthetic);
      const synthetic = parts.length > 0 && parts.every((part) => part.synthetic);
      const reaction = await conversation.inOrder("chat.message", { text: textOfParts(typed), synthetic });
      const last = typed.at(-1);
      if (reaction.kind === "inform" && last) last.text = `${last.text}\n\n${reaction.text}`;
    },

    async "experimental.text.complete"({ sessionID }: { sessionID: string }, output: { text: string }) {
      conversationOf(sessionID).records.push({ type: "text", text: output.text });
    },

    async "shell.env"({ sessionID }: { sessionID?: string }, { env }: { env: Record<string, string> }) {
      if (sessionID) env[SESSION_VARIABLE] = sessionID;
    },

    async "tool.execute.before"({ tool, sessionID, callID: call }: Call, { args: input }: { args: unknown }) {
      const conversation = conversationOf(sessionID);
      const rules = headless ? await api.rulesOf(conversation.as.agent).catch(() => []) : [];
      const asks = willAsk(rules, tool, input, worktree === "/" ? directory : worktree);
      const reaction = await conversation.outOfOrder("tool.execute.before", { tool, call, input, willAsk: asks });
      conversation.calls.set(call, { tool, input, approved: reaction.kind === "allow" });
      if (reaction.kind === "halt") abort(sessionID);
      if (reaction.kind === "halt" || reaction.kind === "deny" || reaction.kind === "undecided")
        throw new Error(reaction.text);
    },

    async "tool.execute.after"({ tool, sessionID, callID: call, args: input }: Call, result: JsonObject | undefined) {
      const output = result?.output ?? result?.content;
      const reaction = await conversationOf(sessionID).inOrder("tool.execute.after", {
        tool,
        call,
        input,
        output,
        attachments: result?.attachments,
        metadata: { exit: asObject(result?.metadata).exit },
      });
      if (reaction.kind === "halt") abort(sessionID);
      if (reaction.kind !== "inform" || !result) return;
      // A tool of an MCP server gives a list of parts.
      if (Array.isArray(result.content)) result.content.push({ type: "text", text: reaction.text });
      else result.output = `${result.output}\n\n${reaction.text}`;
    },
  };

  async function dispose() {
    served.delete(directory);
    if (headless) closing.set(directory, hooks);
    // `opencode run` exits as soon as the turn ends, which the hook may yet continue.
    while (headless && handling.size > 0) await Promise.all(handling);
    await Promise.all([...conversations.values()].map((conversation) => conversation.inOrder("dispose")));
    closing.delete(directory);
  }
  return { ...hooks, dispose };
}

/** `command` starts the hook. */
export const loopwatchPlugin = (command: string[]) => async (context: Context) => {
  if (served.has(context.directory)) return {};
  served.add(context.directory);
  return closing.get(context.directory) ?? hooksFor(command, context);
};
