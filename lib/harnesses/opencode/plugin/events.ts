import { asObject, type JsonObject } from "@/lib/values/json";
import { text } from "../../shared/values";
import type { Api } from "./client";
import type { Conversation } from "./conversation";

/** The prompts for which a hook is waiting, each with its call. */
const waiting = new Map<string, string | undefined>();

async function asked(api: Api, conversation: Conversation, event: string, prompt: JsonObject, headless: boolean) {
  const [id, call] = [String(prompt.id), text(asObject(prompt.tool).callID)];
  const known = conversation.calls.get(call ?? "");
  if (headless) {
    // `opencode run` is about to reject it. An approval covers what the person saw, not OpenCode's other concerns.
    const covered = known?.approved && prompt.permission !== "external_directory" && prompt.permission !== "doom_loop";
    if (covered) await api.replyToPermission(id, "once");
    return;
  }
  waiting.set(id, call);
  const reaction = await conversation.outOfOrder(event, { ...prompt, call, tool: known?.tool, input: known?.input });
  if (!waiting.delete(id)) return;
  if (reaction.kind === "allow") await api.replyToPermission(id, "once");
  else if (reaction.kind === "answer") await api.answerQuestion(id, reaction.answers);
  else if (reaction.kind === "halt") await api.abort(conversation.id);
  else if (reaction.kind === "deny" && event === "permission.asked")
    await api.replyToPermission(id, "reject", reaction.text);
  else if (reaction.kind === "deny") {
    await api.dismissQuestion(id);
    // A dismissal has no room for the note, and ends the turn.
    await api.prompt(conversation.id, reaction.text ?? "", conversation.as);
  }
}

async function turnEnded(api: Api, conversation: Conversation, headless: boolean) {
  conversation.busy = false;
  conversation.calls.clear();
  const { error } = conversation;
  let reaction = await (error
    ? conversation.inOrder("session.error", { error })
    : conversation.whileIdle("session.idle"));
  if (!reaction.kind && !headless && !conversation.parent)
    reaction = await conversation.whileIdle("listen", ["--listen"]);
  if (reaction.kind === "continue") await api.prompt(conversation.id, reaction.text ?? "", conversation.as);
}

async function retrying(api: Api, conversation: Conversation, status: JsonObject) {
  const { kind, text: message = "" } = await conversation.whileRetrying(status);
  if (kind !== "halt" && kind !== "continue") return;
  // Otherwise the abort would be reported as an interruption at the terminal.
  conversation.busy = false;
  await api.abort(conversation.id);
  if (kind === "continue") await api.prompt(conversation.id, message, conversation.as);
}

export async function onEvent(
  api: Api,
  conversation: Conversation,
  type: string,
  properties: JsonObject,
  headless: boolean,
) {
  const [info, part, status] = [asObject(properties.info), asObject(properties.part), asObject(properties.status)];
  const request = String(properties.requestID);
  if (type === "session.status" || type === "message.part.updated") conversation.endRetryWait();
  switch (type) {
    case "session.created":
    case "session.updated":
      if (text(info.parentID)) conversation.parent = { id: String(info.parentID), title: info.title };
      return;
    case "message.updated":
      if (info.role === "assistant") conversation.records.push(info);
      return;
    case "message.part.updated": {
      const { status: outcome, error } = asObject(part.state);
      if (outcome === "pending") conversation.records.push({ callID: part.callID, messageID: part.messageID });
      if (outcome === "error") await conversation.inOrder("tool.error", { call: part.callID, error });
      return;
    }
    case "permission.asked":
    case "question.asked":
      return asked(api, conversation, type, properties, headless);
    case "permission.replied":
    case "question.replied":
    case "question.rejected": {
      const call = waiting.get(request);
      if (waiting.delete(request)) await conversation.inOrder("replied", { call });
      return;
    }
    case "session.status":
      if (status.type === "retry") await retrying(api, conversation, status);
      // `opencode run` begins to exit at this event, so the `session.idle` after it may come too late.
      else if (status.type === "idle" && conversation.busy) await turnEnded(api, conversation, headless);
      return;
    case "session.error":
      conversation.error = properties.error;
      return;
    case "session.compacted":
      conversation.error = undefined;
      await conversation.inOrder(type);
      return;
  }
}
