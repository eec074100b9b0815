// A command in the background is a task, whose end comes as a notification or as the result of a tool that asks after it.
import { head } from "@/lib/text/format";
import { asObject, type JsonObject, objectsIn } from "@/lib/values/json";
import type { EndedTask, PendingWork } from "../shared/hooks/adapter";
import { amount, between, integer, text } from "../shared/values";

const tag = (words: string, name: string) => between(words, `<${name}>`, `</${name}>`)?.trim();

/** The task that a shell call's result says it has become. */
export const taskStartedBy = (output: string) =>
  /^Command\b[^\n]{0,200}?background[^\n]{0,60}?\bID: (\w+)/.exec(head(output, 400))?.[1];

function ended(task: unknown, state: unknown, exitCode: number | undefined, more: Partial<EndedTask>): EndedTask[] {
  if (typeof task !== "string") return [];
  if (state === "killed" || state === "stopped") return [{ task, ...more, status: "cancelled", ok: false }];
  if (state !== "completed" && state !== "failed") return [];
  return [{ task, ...more, exitCode, ok: state === "completed" && !exitCode }];
}

export function notifiedTask(task: unknown, state: unknown, summary: unknown, file: unknown): EndedTask[] {
  const code = /exit code (\d{1,3})\)?$/.exec(text(summary) ?? "")?.[1];
  // A prompt can be typed too, and must not make the hook read just any file.
  const outputFile = text(task) && text(file)?.endsWith(`${task}.output`) ? text(file) : undefined;
  return ended(task, state, amount(code), { outputFile });
}

export function tasksInNotification(words: string): EndedTask[] {
  const [, ...notices] = words.split("<task-notification>");
  return notices.flatMap((one) =>
    notifiedTask(tag(one, "task-id"), tag(one, "status"), tag(one, "summary"), tag(one, "output-file")),
  );
}

/** `result` is text in a transcript, and an object in a hook. */
export function tasksInResult(tool: string | undefined, input: unknown, result: unknown): EndedTask[] {
  const { task_id, bash_id, shell_id } = asObject(input);
  const task = task_id ?? bash_id ?? shell_id;
  if (tool === "TaskStop" || tool === "KillShell" || tool === "KillBash") return ended(task, "killed", undefined, {});
  if (tool !== "TaskOutput" && tool !== "BashOutput") return [];
  if (typeof result === "string") {
    const output = tag(result, "output") ?? [tag(result, "stdout"), tag(result, "stderr")].filter(Boolean).join("\n");
    return ended(task, tag(result, "status"), amount(tag(result, "exit_code")), { output });
  }
  const { status, exitCode, output, stdout, stderr } = asObject(asObject(result).task ?? result);
  return ended(task, status, integer(exitCode), { output: [output, stdout, stderr].filter(text).join("\n") });
}

/** From the payload of `Stop`. */
export const pendingWork = ({ background_tasks, session_crons }: JsonObject): PendingWork => ({
  tasks: objectsIn(background_tasks).map((one) => text(one.description) ?? text(one.command) ?? "a task"),
  schedules: objectsIn(session_crons).map((one) => ({ prompt: text(one.prompt) ?? "", at: amount(one.next_fire_at) })),
});

export const promptScheduledBy = (tool: unknown, input: unknown) =>
  tool === "CronCreate" || tool === "ScheduleWakeup" ? text(asObject(input).prompt) : undefined;
