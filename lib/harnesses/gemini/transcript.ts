import type { EventBuilder } from "../shared/transcripts/event-builder";
import type { Format } from "../shared/transcripts/format";
import { isRow, type Message, parseRow } from "./parser";
import { describeCall, isInjected } from "./tools";

/** The ids of the events are the message's, so one that is written again adds only what it has gained. */
function readMessage(builder: EventBuilder, message: Message): void {
  const { id, text } = message;
  if (!id) return;
  builder.setTime(message.time);
  if (message.kind === "user" && !isInjected(text)) {
    builder.userMessage(id, message.typed || text, !/^\/\w+$/.test(text));
  }
  if (message.kind === "cancelled") builder.interrupt(id);
  if (message.kind !== "model") return;
  builder.addFacts({ model: message.model });
  builder.usage(id, message.model, message.tokens ?? {});
  builder.agentMessage(id, text);
  for (const [index, call] of message.calls.entries()) {
    const name = `${id}:${call.id ?? index}`;
    builder.startTool(name, call.tool, call.input, { ...describeCall(call.tool ?? "", call.input), batch: id });
    builder.setTime(call.time);
    if (call.result) builder.finishTool(name, call.result);
  }
}

export const format: Format = {
  recognises: isRow,
  open(builder, origin) {
    let key: string | undefined;
    let parent: string | undefined;
    let repo: string | undefined;
    let summary: string | undefined;
    return {
      read(record) {
        const row = parseRow(record);
        // Without a header, the first message's id is the one lasting name that the chat has.
        key ??= row.id;
        // A subagent's chat lies in a folder named after its parent's session.
        if (row.isSubagent && origin.folder !== "chats") parent = origin.folder;
        repo ??= row.repo;
        summary = row.summary ?? summary;
        builder.setTime(row.startTime);
        for (const message of row.message ? [row.message] : row.history) {
          if (message.kind === "error") continue;
          if (key && message.kind !== "cancelled") builder.beginRun(key, { harness: "gemini", parent, repo });
          readMessage(builder, message);
        }
      },
      end: () => builder.setTitle(summary),
    };
  },
};
