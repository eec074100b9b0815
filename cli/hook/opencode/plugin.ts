// Runs inside OpenCode. It only carries events to the hook and the hook's reactions back.
import { type Fields, fields, list, text, textOfParts } from "@/lib/harnesses/hooks/fields";
import { opencode } from "@/lib/harnesses/opencode/hooks/adapter";
import { willAsk } from "@/lib/harnesses/opencode/hooks/will-ask";
import { apiOf, type Client } from "./client";
import { Conversation } from "./conversation";
import { onEvent } from "./events";

type Context = { client: Client; directory: string; worktree: string };
type Call = { tool: string; sessionID: string; callID: string; args?: unknown };

/** Folders that have the plugin already, which happens when it is connected both user-wide and in a repository. */
const served = new Set<string>();
/** `opencode run` disposes of its plugins when the turn ends, and loads them anew if that turn is continued. */
const closing = new Map<string, object>();

function hooksFor(command: string[], { client, directory, worktree }: Context) {
  const api = apiOf(client);
  const headless = opencode.isHeadless({ env: process.env, args: process.argv, hasTerminal: false });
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
    async event({ event }: { event: { type: string; properties: Fields } }) {
      const { sessionID, info, part } = event.properties;
      const id =
        text(sessionID) ??
        text(fields(info ?? part).sessionID) ??
        (event.type.startsWith("session.") && text(fields(info).id));
      if (!id) return;
      // OpenCode refuses a reply to a prompt that has just closed, which needs no handling.
      const work = onEvent(api, conversationOf(id), event.type, event.properties, headless).catch(() => {});
      handling.add(work);
      void work.then(() => handling.delete(work));
    },

    async "chat.message"(
      { sessionID }: { sessionID: string },
      { message, parts }: { message: Fields; parts: Fields[] },
    ) {
      const conversation = conversationOf(sessionID);
      conversation.beginTurn({ agent: message.agent, model: message.model });
      const typed = list(parts).filter((part) => part.type === "text" && !part.synthetic);
      const told = await conversation.inOrder("chat.message", { text: textOfParts(typed) });
      const last = typed.at(-1);
      if (told.kind === "inform" && last) last.text = `${last.text}\n\n${told.text}`;
    },

    async "experimental.text.complete"({ sessionID }: { sessionID: string }, output: { text: string }) {
      conversationOf(sessionID).records.push({ type: "text", text: output.text });
    },

    async "shell.env"({ sessionID }: { sessionID?: string }, { env }: { env: Record<string, string> }) {
      if (sessionID) env.LOOPWATCH_OPENCODE_SESSION = sessionID;
    },

    async "tool.execute.before"({ tool, sessionID, callID: call }: Call, { args: input }: { args: unknown }) {
      const conversation = conversationOf(sessionID);
      const rules = headless ? await api.rulesOf(conversation.as.agent).catch(() => []) : [];
      const asks = willAsk(rules, tool, input, worktree === "/" ? directory : worktree);
      const told = await conversation.aside("tool.execute.before", { tool, call, input, willAsk: asks });
      conversation.calls.set(call, { tool, input, approved: told.kind === "allow" });
      if (told.kind === "halt") abort(sessionID);
      if (told.kind === "halt" || told.kind === "deny" || told.kind === "undecided") throw new Error(told.text);
    },

    async "tool.execute.after"({ tool, sessionID, callID: call, args: input }: Call, result: Fields | undefined) {
      const output = result?.output ?? result?.content;
      const told = await conversationOf(sessionID).inOrder("tool.execute.after", {
        tool,
        call,
        input,
        output,
        metadata: { exit: fields(result?.metadata).exit },
      });
      if (told.kind === "halt") abort(sessionID);
      if (told.kind !== "inform" || !result) return;
      // A tool of an MCP server gives a list of parts.
      if (Array.isArray(result.content)) result.content.push({ type: "text", text: told.text });
      else result.output = `${result.output}\n\n${told.text}`;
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
