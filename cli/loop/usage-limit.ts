import { sleepUntil } from "@/cli/machine/sleep-until";
import { printMessage } from "@/cli/terminal/output";
import { reportSnapshot, takeSnapshot } from "@/cli/worktree/snapshot";
import { nextTry, outOfQuota } from "@/lib/harnesses/shared/usage-limit/next-try";
import type { Controls, Run } from "@/lib/sdk";
import { withTimeout } from "@/lib/sdk/retry";
import type { AgentResult } from "./attempt";

type Waiting = { run: Run; controls: Controls; signal: AbortSignal };

/** An agent that ran this long had its quota back, so the limit that it then met is a new one. */
const WORKED_MS = 10 * 60_000;

/** True if the time came, and false if a resume, a steer or the signal came first. */
function waitUntil(at: number, { controls, signal }: Waiting): Promise<boolean> {
  const told = Promise.race([controls.untilResumed(), controls.untilSteered()]).then(() => false);
  return controls.resting(() =>
    withTimeout(Infinity, signal, (over) => Promise.race([sleepUntil(at, over).then(() => !over.aborted), told])),
  );
}

/** Runs one attempt's agent, and again after each usage limit that it meets. A limit that will not lift is its failure. */
export async function throughUsageLimits(loop: Waiting, runAgent: () => Promise<AgentResult>): Promise<AgentResult> {
  const { run, controls, signal } = loop;
  for (let waits = 0; ; ) {
    const agent = await runAgent();
    if (agent.kind !== "limited" || signal.aborted) return agent;
    if (agent.durationMs > WORKED_MS) waits = 0;
    const next = nextTry(agent, waits, Date.now());
    if (!next) return { ...agent, kind: "failed", needsPerson: true };
    reportSnapshot(run, await takeSnapshot(run.key));
    run.report(outOfQuota(agent, next));
    const time = new Date(next.at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    printMessage(`Out of quota${next.isGuess ? ". Trying again at" : " until"} ${time}. This spends no attempt.`);
    if (await waitUntil(next.at, loop)) waits += 1;
    await controls.checkpoint(signal);
    if (signal.aborted) return agent;
  }
}
