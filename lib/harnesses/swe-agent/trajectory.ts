import { finishByStatus } from "@/lib/harnesses/transcripts/exit-status";
import type { Format } from "@/lib/harnesses/transcripts/format";
import type { Story } from "@/lib/harnesses/transcripts/story";
import { amount, digest, object, objects, text, unwrap, wordsIn } from "@/lib/harnesses/transcripts/values";
import { isObject, type JsonObject } from "@/lib/protocol/json";

function readTrajectory(story: Story, file: JsonObject): void {
  const steps = objects(file.trajectory);
  const history = objects(file.history);
  const info = object(file.info);
  const config = object(unwrap(file.replay_config));
  const model = text(object(object(config.agent).model).name);
  const prompt = wordsIn(history.find((message) => message.role === "user" && !message.is_demo)?.content);
  // The file has no id. Its opening names it, since that stays the same while the file grows and when it is moved.
  const opening = [wordsIn(history[0]?.content), prompt, text(steps[0]?.response), amount(steps[0]?.execution_time)];
  story.begin(`swe-agent-${digest(model, ...opening)}`, {
    harness: "swe-agent",
    model,
    task: text(object(config.problem_statement).id),
  });
  story.prompt("task", prompt);

  for (const [index, step] of steps.entries()) {
    const command = text(step.action)?.trim();
    const seconds = amount(step.execution_time);
    story.say(`${index}`, wordsIn(step.thought));
    if (!command) continue;
    story.startTool(`${index}`, "bash", { command });
    story.finishTool(`${index}`, { output: wordsIn(step.observation), durationMs: amount(seconds && seconds * 1000) });
  }
  const stats = object(info.model_stats);
  story.use("total", model, {
    inputTokens: amount(stats.tokens_sent),
    outputTokens: amount(stats.tokens_received),
    costUsd: amount(stats.instance_cost),
  });
  finishByStatus(story, text(info.exit_status));
}

export const sweAgent: Format = {
  name: "SWE-agent",
  recognises: (record) => Array.isArray(record.trajectory) && (isObject(record.info) || Array.isArray(record.history)),
  open: (story) => ({ read: (record) => void (sweAgent.recognises(record) && readTrajectory(story, record)) }),
};
