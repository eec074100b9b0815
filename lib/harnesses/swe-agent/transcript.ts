import type { CallKind } from "@/lib/protocol/events";
import { asObject, isObject, type JsonObject, objectsIn } from "@/lib/values/json";
import type { EventBuilder } from "../shared/transcripts/event-builder";
import { finishByStatus } from "../shared/transcripts/exit-status";
import type { Format } from "../shared/transcripts/format";
import { digest } from "../shared/transcripts/ids";
import { amount, contentText, parseIfJson, text } from "../shared/values";

/** Its own commands, which it writes like a shell's. */
const OWN_COMMANDS: [RegExp, CallKind][] = [
  [/^(?:open|goto|scroll_up|scroll_down|str_replace_editor view)(?:\s|$)/, "read"],
  [/^(?:find_file|search_dir|search_file)\s/, "search"],
  [/^(?:edit|create|insert|append|str_replace_editor)\s/, "edit"],
  [/^submit(?:\s|$)/, "other"],
];

const kindOf = (command: string) => ({ kind: OWN_COMMANDS.find(([pattern]) => pattern.test(command))?.[1] ?? "run" });

function readTrajectory(builder: EventBuilder, file: JsonObject): void {
  const steps = objectsIn(file.trajectory);
  const history = objectsIn(file.history);
  const info = asObject(file.info);
  const config = asObject(parseIfJson(file.replay_config));
  const model = text(asObject(asObject(config.agent).model).name);
  const prompt = contentText(history.find((message) => message.role === "user" && !message.is_demo)?.content);
  // The file has no id. Its opening names it, since that stays the same while the file grows and when it is moved.
  const opening = [
    contentText(history[0]?.content),
    prompt,
    text(steps[0]?.response),
    amount(steps[0]?.execution_time),
  ];
  builder.beginRun(`swe-agent-${digest(model, ...opening)}`, {
    harness: "swe-agent",
    model,
    task: text(asObject(config.problem_statement).id),
  });
  builder.userMessage("task", prompt);

  for (const [index, step] of steps.entries()) {
    const command = text(step.action)?.trim();
    const seconds = amount(step.execution_time);
    builder.agentMessage(`${index}`, contentText(step.thought));
    if (!command) continue;
    builder.startTool(`${index}`, "bash", { command }, kindOf(command));
    builder.finishTool(`${index}`, {
      output: contentText(step.observation),
      durationMs: amount(seconds && seconds * 1000),
    });
  }
  const stats = asObject(info.model_stats);
  builder.usage("total", model, {
    inputTokens: amount(stats.tokens_sent),
    outputTokens: amount(stats.tokens_received),
    costUsd: amount(stats.instance_cost),
  });
  finishByStatus(builder, text(info.exit_status));
}

export const format: Format = {
  extension: ".traj",
  recognises: (record) => Array.isArray(record.trajectory) && (isObject(record.info) || Array.isArray(record.history)),
  open: (builder) => ({ read: (record) => void (format.recognises(record) && readTrajectory(builder, record)) }),
};
