// What `claude -p --output-format stream-json` prints. Its messages are a transcript's, under other names.
import { asObject, type JsonObject } from "@/lib/values/json";
import { BoundedMap } from "../shared/transcripts/bounded-map";
import type { EventBuilder } from "../shared/transcripts/event-builder";
import { Tally, type Tokens } from "../shared/transcripts/tokens";
import { amount, baseName, text } from "../shared/values";
import { notifiedTask } from "./background";
import { parseRow, parseTokens } from "./parser";
import type { RowReader } from "./read-rows";

export const isStreamRow = (record: JsonObject) =>
  typeof record.session_id === "string" &&
  (record.type === "system" || record.type === "result" ? "subtype" in record : "parent_tool_use_id" in record);

export function streamReader(builder: EventBuilder, rows: RowReader): (record: JsonObject, line: string) => void {
  const replies = new BoundedMap<Tokens>();

  function readResult(record: JsonObject, id: string): void {
    // A message is printed before its output tokens are known, so the rest is only in the total.
    const tally = new Tally();
    for (const tokens of replies.values()) tally.add(tokens);
    replies.clear();
    builder.usage(`rest:${id}`, undefined, tally.reach(parseTokens(asObject(record.usage))));
    builder.usage("session-cost", undefined, { costUsd: amount(record.total_cost_usd) });
    const subtype = text(record.subtype) ?? "";
    const failed = record.is_error === true || subtype.startsWith("error");
    // "success" says that the agent ended its turn, and nothing of its work.
    builder.finishRun(
      id,
      subtype.startsWith("error_max") ? "gave_up" : failed ? "failed" : "unknown",
      text(record.result),
    );
  }

  return (record, line) => {
    const [session, id] = [text(record.session_id), text(record.uuid) ?? line];
    if (!session) return;
    if (record.type === "system" || record.type === "result") {
      builder.setTime(record.timestamp ?? record.written_at);
      builder.beginRun(session, { harness: "claude-code", model: text(record.model), repo: baseName(record.cwd) });
      if (record.type === "result") readResult(record, id);
      if (record.subtype === "task_notification")
        rows.endTasks(notifiedTask(record.task_id, record.status, record.summary, undefined));
      return;
    }
    const agentId = text(record.parent_tool_use_id);
    const asTranscript = { agentId, isSidechain: Boolean(agentId), isMeta: record.isSynthetic };
    const row = parseRow({ ...record, ...asTranscript, toolUseResult: record.tool_use_result });
    if (row?.kind !== "user" && row?.kind !== "assistant") return;
    if (row.kind === "assistant" && !agentId) replies.set(row.reply ?? id, row.tokens);
    rows.read(row, session, id);
  };
}
