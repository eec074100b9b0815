// What `codex exec --json` prints. It has no times, no prompt, and nothing to say which calls came together.
import { commandsWritten } from "@/lib/core/shell/commands";
import { isShell } from "@/lib/core/shell/unwrap";
import { asObject, isObject, type JsonObject, objectsIn } from "@/lib/values/json";
import type { EventBuilder, Result } from "../shared/transcripts/event-builder";
import { digest } from "../shared/transcripts/ids";
import { Tally } from "../shared/transcripts/tokens";
import { contentText, integer, text } from "../shared/values";
import { parseTokens } from "./parser";
import { describeCall } from "./tools";

export const isExecEvent = ({ type, thread_id, item }: JsonObject) =>
  (type === "thread.started" && typeof thread_id === "string") ||
  (/^item\.(?:started|updated|completed)$/.test(text(type) ?? "") && isObject(item));

/** The command as the agent wrote it, without the shell that Codex runs it in. */
function scriptOf(line: string): string {
  const [first, second] = commandsWritten(line);
  const [shell = "", option, script] = first?.words ?? [];
  return !second && isShell(shell) && /^-l?c$/.test(option ?? "") && script ? script : line;
}

function callsOf(item: JsonObject): { tool: string; input: unknown; result?: Result }[] {
  switch (item.type) {
    case "command_execution": {
      const result = { output: contentText(item.aggregated_output), exitCode: integer(item.exit_code) };
      return [{ tool: "exec_command", input: { cmd: scriptOf(text(item.command) ?? "") }, result }];
    }
    case "file_change":
      return objectsIn(item.changes).map(({ path }) => ({ tool: "apply_patch", input: { path } }));
    case "mcp_tool_call": {
      const output = text(asObject(item.error).message) ?? contentText(asObject(item.result).content);
      return [{ tool: `mcp__${text(item.server)}__${text(item.tool)}`, input: item.arguments, result: { output } }];
    }
    case "web_search":
      return [{ tool: "web_search", input: { query: item.query } }];
    case "collab_tool_call":
      return [{ tool: text(item.tool) ?? "tool", input: { prompt: item.prompt } }];
    case "todo_list": {
      const plan = objectsIn(item.items).map((one) => ({
        step: one.text,
        status: one.completed ? "completed" : "pending",
      }));
      return [{ tool: "update_plan", input: { plan } }];
    }
    default:
      return [];
  }
}

function readItem(builder: EventBuilder, batch: string, item: JsonObject, isOver: boolean): void {
  if (item.type === "agent_message" && isOver) builder.agentMessage(batch, contentText(item.text));
  const status = item.status === "declined" ? "declined" : item.status === "in_progress" ? "running" : undefined;
  const ok = status === "running" ? undefined : item.status !== "failed" && !status;
  // The to-do list is one item, which is written again at each change.
  const isPlan = item.type === "todo_list";
  for (const [index, { tool, input, result }] of callsOf(item).entries()) {
    const call = `${batch}.${isPlan ? digest(JSON.stringify(objectsIn(item.items))) : index}`;
    builder.startTool(call, tool, input, { ...describeCall(tool, input), batch: isPlan ? call : batch });
    if (isOver || isPlan) builder.finishTool(call, { ...result, ok: result?.exitCode ? false : ok, status });
  }
}

/** The reader says whether the file is of this kind. */
export function execReader(builder: EventBuilder): (record: JsonObject) => boolean {
  /** Each process numbers its items from 0, and a file may hold the output of several. */
  let [processes, turns] = [0, 0];
  let [thread, tally] = ["", new Tally()];
  return (record) => {
    if (!thread && !isExecEvent(record)) return false;
    if (record.type === "thread.started" || !thread) {
      const named = text(record.thread_id);
      if (!named) builder.notes.add("the first row, which names the session, is missing");
      if (named !== thread) tally = new Tally();
      thread = named ?? `codex-${digest(JSON.stringify(record))}`;
      processes += 1;
      builder.beginRun(thread, { harness: "codex" });
    }
    const item = asObject(record.item);
    readItem(builder, `exec.${processes}.${text(item.id)}`, item, record.type === "item.completed");
    if (record.type !== "turn.completed" && record.type !== "turn.failed") return true;
    const id = `exec.turn.${++turns}`;
    // The thread's running total.
    builder.usage(id, undefined, tally.reach(parseTokens(record.usage)));
    builder.finishRun(id, record.type === "turn.failed" ? "failed" : "unknown", text(asObject(record.error).message));
    return true;
  };
}
