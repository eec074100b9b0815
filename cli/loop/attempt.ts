import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { type Ended, runChild, showCommand } from "@/cli/child/start";
import { childEnvironment } from "@/cli/choose-run";
import { tail } from "@/lib/protocol/text";
import type { Run } from "@/lib/sdk";
import { fillPlaceholder } from "./feedback";
import { referInScript } from "./script";

const OUTPUT_CHARS = 8000;

interface Attempt {
  n: number;
  command: string[];
  feedback: string;
  feedbackFile: string;
  signal: AbortSignal;
}

/** Runs the agent once, as a tool call of the loop. */
export async function runAgent(run: Run, { n, command, feedback, feedbackFile, signal }: Attempt): Promise<Ended> {
  writeFileSync(feedbackFile, feedback && `${feedback}\n`, { mode: 0o600 });
  // Not named `command`: the same shell command with the same output would be diagnosed as a repeated call.
  const call = { call: randomUUID(), tool: "agent", input: { agent: showCommand(command), attempt: n } };
  run.report({ type: "tool.started", ...call });
  const { words, env } = fillPlaceholder(referInScript(command), feedback, feedbackFile);
  const ended = await runChild(words, {
    env: { ...env, ...childEnvironment(run.key), LOOPWATCH_FEEDBACK: feedbackFile, LOOPWATCH_ATTEMPT: String(n) },
    stdin: "inherit",
    output: "keep",
    signal,
  });
  const { exitCode, durationMs } = ended;
  const output = stripVTControlCharacters(tail(ended.output, OUTPUT_CHARS));
  run.report({ type: "tool.finished", ...call, ok: exitCode === 0, exitCode, durationMs, output });
  return ended;
}
