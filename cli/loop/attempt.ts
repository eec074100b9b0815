import { randomUUID } from "node:crypto";
import { closeSync, openSync, writeFileSync } from "node:fs";
import { runChild, showCommand } from "@/cli/child/start";
import { childEnvironment } from "@/cli/client/choose-run";
import { markResting, markWorking } from "@/cli/worktree/presence";
import { type AgentExit, readExit } from "@/lib/harnesses/shared/usage-limit/read-exit";
import { LoopwatchError, type Run } from "@/lib/sdk";
import { withTimeout } from "@/lib/sdk/retry";
import { stripAnsi } from "@/lib/text/ansi";
import { tail } from "@/lib/text/format";
import { maskSecrets } from "@/lib/text/secrets";
import { fillPlaceholder } from "./feedback";
import type { PipedPrompt } from "./piped-prompt";
import { referInScript } from "./script";

const OUTPUT_CHARS = 8000;

export interface Attempt {
  n: number;
  command: string[];
  feedback: string;
  feedbackFile: string;
  prompt: PipedPrompt | null;
  attemptTimeout: number | undefined;
  signal: AbortSignal;
}

/** `output` is the end of what it printed, masked. */
export type AgentResult = (AgentExit | { kind: "timed_out"; seconds: number }) & {
  exitCode: number;
  durationMs: number;
  output: string;
};

async function start(key: string, { n, command, feedback, feedbackFile, prompt, attemptTimeout, signal }: Attempt) {
  const { words, env } = fillPlaceholder(referInScript(command), feedback, feedbackFile);
  const promptFile = prompt?.file();
  const input = promptFile ? openSync(promptFile, "r") : undefined;
  const ended = await withTimeout((attemptTimeout ?? Infinity) * 1000, undefined, async (limit) => {
    const result = await runChild(words, {
      env: {
        ...env,
        ...childEnvironment(key),
        LOOPWATCH_FEEDBACK: feedbackFile,
        LOOPWATCH_ATTEMPT: String(n),
        // Tells a connected agent's hook to leave snapshots, checks and review to the loop.
        LOOPWATCH_LOOP: "1",
      },
      stdin: input ?? (prompt ? "ignore" : "inherit"),
      output: "keep",
      // Joined here, so that the child is passed the very signal that interrupted the loop.
      signal: AbortSignal.any([signal, limit]),
    });
    return { ...result, timedOut: limit.aborted };
  });
  if (input !== undefined) closeSync(input);
  return ended;
}

/** Runs the agent once, as a tool call of the loop. */
export async function runAgent(run: Run, attempt: Attempt): Promise<AgentResult> {
  const { n, command, feedback, feedbackFile, attemptTimeout: timeoutSeconds } = attempt;
  writeFileSync(feedbackFile, feedback && `${feedback}\n`, { mode: 0o600 });
  // Not named `command`: the same shell command with the same output would be diagnosed as a repeated call.
  const call = {
    call: randomUUID(),
    tool: "agent",
    input: { agent: showCommand(command), attempt: n, timeoutSeconds },
  };
  run.report({ type: "tool.started", ...call });
  markWorking(run.key);
  const ended = await start(run.key, attempt);
  markResting(run.key);
  const { exitCode, durationMs } = ended;
  const masked = maskSecrets(ended.output);
  const output = stripAnsi(tail(masked, OUTPUT_CHARS));
  const exit = ended.timedOut
    ? ({ kind: "timed_out", seconds: timeoutSeconds ?? 0 } as const)
    : readExit({ exitCode, output: masked }, Date.now());
  run.report({
    type: "tool.finished",
    ...call,
    ok: exit.kind === "done",
    // Neither a failure nor a pass, so that a night of tries is not diagnosed as one error met again and again.
    status: exit.kind === "limited" ? "cancelled" : undefined,
    exitCode,
    durationMs,
    output: exit.kind === "timed_out" ? `${output}\nIt was ended after ${exit.seconds} s.`.trimStart() : output,
  });
  if (ended.kind === "not_started") throw new LoopwatchError("agent_not_started", ended.reason);
  return { ...exit, exitCode, durationMs, output };
}

/** A sentence on an agent that did not end well. */
export function describeAgent(agent: AgentResult): string | null {
  if (agent.kind === "done") return null;
  if (agent.kind === "timed_out") return `The agent was ended after ${agent.seconds} s, the limit for one attempt.`;
  const words = agent.message ? `: ${agent.message.replace(/\.$/, "")}` : ", and printed nothing";
  return `The agent exited with code ${agent.exitCode}${words}.`;
}
