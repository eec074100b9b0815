import { asObject } from "@/lib/values/json";
import type { EndedTask } from "../shared/hooks/adapter";
import { BoundedMap } from "../shared/transcripts/bounded-map";
import type { EventBuilder, Result } from "../shared/transcripts/event-builder";
import { baseName, between, contentText, text } from "../shared/values";
import { tasksInNotification, tasksInResult } from "./background";
import { type AssistantRow, isInjected, type Row, type UserRow } from "./parser";
import { describeCall } from "./tools";

export type SessionRow = Exclude<Row, { kind: "title" | "cost" }>;

function readPrompt(builder: EventBuilder, id: string, words: string): void {
  const command = words.startsWith("<command-") && between(words, "<command-name>", "</command-name>");
  const shell = words.startsWith("<bash-input>") && between(words, "<bash-input>", "</bash-input>");
  if (command) {
    const given = between(words, "<command-args>", "</command-args>")?.trim() ?? "";
    // Only skills and the user's own commands open with <command-message>. /clear and /model set no task.
    builder.userMessage(id, `${command} ${given}`.trim(), words.startsWith("<command-message>"));
  } else if (shell) builder.userMessage(id, `! ${shell}`, false);
  else builder.userMessage(id, words);
}

const isInterrupt = (words: string) => words.startsWith("[Request interrupted");

/** Turns the rows of a conversation into events. */
export class RowReader {
  private readonly calls = new BoundedMap<{ tool?: string; input: unknown }>();
  /** By task. `ended` is set once it is over, until its output is known. */
  private readonly tasks = new BoundedMap<{ call: string; ended?: Result }>();

  constructor(private readonly builder: EventBuilder) {}

  read(row: SessionRow, session: string, id: string): void {
    const { agent } = row;
    this.builder.setTime(row.time);
    // Each row names its own session, so history that a resumed session repeats goes to the run that it came from.
    this.builder.beginRun(agent ? `${session}:${agent}` : session, {
      harness: "claude-code",
      parent: agent && session,
      repo: baseName(row.cwd),
      branch: row.branch,
    });
    if (row.kind === "user") this.readUser(id, row);
    if (row.kind === "assistant") this.readAssistant(id, row);
    if (row.kind === "notification") this.endTasks(tasksInNotification(row.text));
  }

  endTasks(tasks: EndedTask[]): void {
    for (const { task, outputFile: _, ...result } of tasks) {
      const known = this.tasks.get(task);
      if (!known || (known.ended && result.output === undefined)) continue;
      this.builder.finishLater(known.call, result);
      if (result.output === undefined) known.ended = result;
      else this.tasks.delete(task);
    }
  }

  /** A notification has no output. The transcript has it only if the agent then reads the task's file. */
  private readTaskFile(input: unknown, output: unknown): void {
    const { file_path, command } = asObject(input);
    const task = /[\\/](\w{1,40})\.output\b/.exec(text(file_path ?? command) ?? "")?.[1] ?? "";
    const ended = this.tasks.get(task)?.ended;
    if (ended) this.endTasks([{ task, ...ended, output: contentText(output).replace(/^ {0,9}\d{1,9}[→\t]/gm, "") }]);
  }

  private readUser(id: string, { results, texts }: UserRow): void {
    const { builder } = this;
    for (const { call, task, ...result } of results) {
      const { tool, input } = this.calls.get(call) ?? {};
      this.calls.delete(call);
      builder.finishTool(call, result);
      if (task) this.tasks.set(task, { call });
      if (!result.ok) continue;
      this.endTasks(tasksInResult(tool, input, result.output));
      this.readTaskFile(input, result.output);
    }
    if (!texts) return;
    const notices = texts.filter((part) => isInjected(part) && part.includes("<task-notification>"));
    if (notices.length > 0) builder.harnessMessage(id);
    this.endTasks(notices.flatMap(tasksInNotification));
    if (texts.some(isInterrupt)) builder.interrupt(id);
    readPrompt(builder, id, contentText(texts.filter((part) => !isInjected(part) && !isInterrupt(part))));
  }

  private readAssistant(id: string, row: AssistantRow): void {
    const { builder } = this;
    if (row.apiError) {
      const limited = row.apiError.code === "rate_limit" || /limit/i.test(row.text);
      builder.idle(id, limited ? "rate_limited" : "resource_down", row.text);
      return;
    }
    if (row.synthetic) return;
    const batch = row.reply ?? id;
    builder.usage(batch, row.model, {
      ...row.tokens,
      cacheWriteHourTokens: row.cacheWriteHourTokens,
      costUsd: row.costUsd,
    });
    for (const { index, model, tokens } of row.innerCalls) builder.usage(`${batch}:${index}`, model, tokens);
    builder.agentMessage(id, row.text);
    for (const { id: given, block, tool, input } of row.calls) {
      const call = given ?? `${id}.${block}`;
      this.calls.set(call, { tool, input });
      builder.startTool(call, tool, input, { ...describeCall(tool ?? "", input), batch });
    }
  }
}
