import type { JsonObject } from "@/lib/values/json";
import { asObject, objectsIn } from "@/lib/values/json";
import type { EventBuilder, Result } from "../shared/transcripts/event-builder";
import { finishByStatus } from "../shared/transcripts/exit-status";
import type { Format } from "../shared/transcripts/format";
import { digest } from "../shared/transcripts/ids";
import { openAiTokens } from "../shared/transcripts/tokens";
import { amount, between, contentText, integer, parseIfJson, text } from "../shared/values";

const responseOf = (message: JsonObject) =>
  message.object === "response" ? message : asObject(asObject(message.extra).response);
const isReply = (message: JsonObject) => message.role === "assistant" || message.object === "response";

/** Version 2 lists what it ran. Version 1 runs a reply's one fenced command, and nothing if there are more. */
function commandsOf(message: JsonObject): string[] {
  const { actions } = asObject(message.extra);
  if (Array.isArray(actions)) return objectsIn(actions).flatMap((action) => text(action.command) ?? []);
  const [, block, ...more] = contentText(message.content).split(/```(?:bash|mswea_bash_command)[ \t]{0,80}\r?\n/);
  const command = block && more.length === 0 ? between(block, "", "\n```")?.trim() : undefined;
  return command ? [command] : [];
}

function resultOf(message: JsonObject): Result {
  const words = contentText(message.content ?? message.output);
  const wrapped = asObject(parseIfJson(words));
  const printed = /^<returncode>(-?\d{1,4})<\/returncode>\n?/.exec(words);
  const rest = words.slice(printed?.[0].length ?? 0);
  const plain = rest.startsWith("<output>\n") && rest.endsWith("</output>") ? rest.slice(9, -9) : rest;
  return {
    output: typeof wrapped.output === "string" ? wrapped.output : plain,
    exitCode: integer(asObject(message.extra).returncode ?? wrapped.returncode ?? (printed && Number(printed[1]))),
    ok: words.startsWith("The last command <command>") ? false : undefined,
  };
}

function readTrajectory(builder: EventBuilder, file: JsonObject): void {
  const messages = objectsIn(file.messages);
  const info = asObject(file.info);
  const model = text(asObject(asObject(info.config).model).model_name);
  const task = messages.find((message) => message.role === "user");
  const first = messages.find(isReply) ?? {};
  // The file has no id. Its opening names it, since that stays the same while the file grows and when it is moved.
  const name = digest(model, contentText(task?.content), text(responseOf(first).id), contentText(first.content));
  builder.beginRun(`mini-swe-agent-${name}`, { harness: "mini-swe-agent", model, task: text(file.instance_id) });

  let waiting: string[] = [];
  let priced = false;
  for (const [index, message] of messages.entries()) {
    const extra = asObject(message.extra);
    const response = responseOf(message);
    const tokens = openAiTokens(response.usage);
    const costUsd = amount(extra.cost) ?? tokens.costUsd;
    priced ||= costUsd !== undefined;
    builder.setTime(extra.timestamp ?? message.timestamp ?? response.created);
    builder.usage(`${index}`, text(response.model) ?? model, { ...tokens, costUsd });
    if (message === task) builder.userMessage("task", contentText(message.content));
    else if (isReply(message)) {
      builder.agentMessage(`${index}`, contentText(message.content));
      waiting = commandsOf(message).map((command, place) => {
        builder.startTool(`${index}.${place}`, "bash", { command }, { kind: "run", batch: `${index}` });
        return `${index}.${place}`;
      });
    } else builder.finishTool(waiting.shift() ?? "", resultOf(message));
  }
  if (!priced) builder.usage("total", model, { costUsd: amount(asObject(info.model_stats).instance_cost) });
  finishByStatus(builder, text(info.exit_status));
}

export const format: Format = {
  recognises: (record) =>
    Array.isArray(record.messages) &&
    (/^mini-swe-agent/.test(text(record.trajectory_format) ?? "") || "model_stats" in asObject(record.info)),
  open: (builder) => ({ read: (record) => void (format.recognises(record) && readTrajectory(builder, record)) }),
};
