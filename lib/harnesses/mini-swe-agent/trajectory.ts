import { finishByStatus } from "@/lib/harnesses/transcripts/exit-status";
import type { Format } from "@/lib/harnesses/transcripts/format";
import type { Result, Story } from "@/lib/harnesses/transcripts/story";
import { openAiTokens } from "@/lib/harnesses/transcripts/tokens";
import {
  amount,
  between,
  digest,
  integer,
  object,
  objects,
  text,
  unwrap,
  wordsIn,
} from "@/lib/harnesses/transcripts/values";
import type { JsonObject } from "@/lib/protocol/json";

const responseOf = (message: JsonObject) =>
  message.object === "response" ? message : object(object(message.extra).response);
const isReply = (message: JsonObject) => message.role === "assistant" || message.object === "response";

/** Version 2 lists what it ran. Version 1 runs a reply's one fenced command, and nothing if there are more. */
function commandsOf(message: JsonObject): string[] {
  const { actions } = object(message.extra);
  if (Array.isArray(actions)) return objects(actions).flatMap((action) => text(action.command) ?? []);
  const [, block, ...more] = wordsIn(message.content).split(/```(?:bash|mswea_bash_command)[ \t]{0,80}\r?\n/);
  const command = block && more.length === 0 ? between(block, "", "\n```")?.trim() : undefined;
  return command ? [command] : [];
}

function resultOf(message: JsonObject): Result {
  const words = wordsIn(message.content ?? message.output);
  const wrapped = object(unwrap(words));
  const printed = /^<returncode>(-?\d{1,4})<\/returncode>\n?/.exec(words);
  const rest = words.slice(printed?.[0].length ?? 0);
  const plain = rest.startsWith("<output>\n") && rest.endsWith("</output>") ? rest.slice(9, -9) : rest;
  return {
    output: typeof wrapped.output === "string" ? wrapped.output : plain,
    exitCode: integer(object(message.extra).returncode ?? wrapped.returncode ?? (printed && Number(printed[1]))),
    ok: words.startsWith("The last command <command>") ? false : undefined,
  };
}

function readTrajectory(story: Story, file: JsonObject): void {
  const messages = objects(file.messages);
  const info = object(file.info);
  const model = text(object(object(info.config).model).model_name);
  const task = messages.find((message) => message.role === "user");
  const first = messages.find(isReply) ?? {};
  // The file has no id. Its opening names it, since that stays the same while the file grows and when it is moved.
  const name = digest(model, wordsIn(task?.content), text(responseOf(first).id), wordsIn(first.content));
  story.begin(`mini-swe-agent-${name}`, { harness: "mini-swe-agent", model, task: text(file.instance_id) });

  let waiting: string[] = [];
  let priced = false;
  for (const [index, message] of messages.entries()) {
    const extra = object(message.extra);
    const response = responseOf(message);
    const tokens = openAiTokens(response.usage);
    const costUsd = amount(extra.cost) ?? tokens.costUsd;
    priced ||= costUsd !== undefined;
    story.at(extra.timestamp ?? message.timestamp ?? response.created);
    story.use(`${index}`, text(response.model) ?? model, { ...tokens, costUsd });
    if (message === task) story.prompt("task", wordsIn(message.content));
    else if (isReply(message)) {
      story.say(`${index}`, wordsIn(message.content));
      waiting = commandsOf(message).map((command, place) => {
        story.startTool(`${index}.${place}`, "bash", { command });
        return `${index}.${place}`;
      });
    } else story.finishTool(waiting.shift() ?? "", resultOf(message));
  }
  if (!priced) story.use("total", model, { costUsd: amount(object(info.model_stats).instance_cost) });
  finishByStatus(story, text(info.exit_status));
}

export const miniSweAgent: Format = {
  name: "mini-swe-agent",
  recognises: (record) =>
    Array.isArray(record.messages) &&
    (/^mini-swe-agent/.test(text(record.trajectory_format) ?? "") || "model_stats" in object(record.info)),
  open: (story) => ({ read: (record) => void (miniSweAgent.recognises(record) && readTrajectory(story, record)) }),
};
