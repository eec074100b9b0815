import type { CheckPlan } from "@/cli/checks/options";
import { type Checked, describeRound, runChecks } from "@/cli/checks/run-checks";
import { childEnvironment } from "@/cli/choose-run";
import { say } from "@/cli/output";
import { plural } from "@/lib/protocol/text";
import { type Controls, LoopwatchError, type Run } from "@/lib/sdk";
import { messageOf } from "@/lib/sdk/errors";
import { runAgent } from "./attempt";
import { escalation, type Next, readNext } from "./escalate";
import { writeFeedback } from "./feedback";

export interface Loop {
  run: Run;
  controls: Controls;
  command: string[];
  plan: CheckPlan;
  attempts: number;
  askTimeout: number | undefined;
  canAsk: boolean;
  feedbackFile: string;
  signal: AbortSignal;
}

export type LoopEnd = { outcome: "succeeded" | "gave_up"; summary: string } | { outcome: "cancelled" };

/** Agent, checks, again, until they pass or a person ends it. */
export async function repeat(loop: Loop): Promise<LoopEnd> {
  const { run, controls, signal } = loop;
  // Each attempt is a new process that remembers nothing, so a hint goes to every later one.
  const hints: string[] = [];
  let faults: Checked[] = [];
  let allowed = loop.attempts;
  for (let n = 1; ; n++) {
    await controls.checkpoint(signal);
    if (signal.aborted) return { outcome: "cancelled" };
    hints.push(...controls.takeSteers());
    say(`Attempt ${n} of ${allowed}`);
    run.report({ type: "iteration.started", n });
    const agent = await runAgent(run, { ...loop, n, feedback: writeFeedback(hints, faults) });
    if (agent.kind === "not_started") throw new LoopwatchError("agent_not_started", agent.reason);
    if (agent.exitCode !== 0 && !signal.aborted) say(`The agent exited with code ${agent.exitCode}.`);

    await controls.checkpoint(signal);
    const round = signal.aborted ? null : await runChecks(run, loop.plan, { env: childEnvironment(run.key), signal });
    if (!round) return { outcome: "cancelled" };
    const summary = `After ${plural(n, "attempt")}: ${describeRound(round)}`;
    if (round.passed) return { outcome: "succeeded", summary };
    faults = round.faults;
    if (n < allowed) continue;

    const next = await askPerson(loop, faults, n, agent.exitCode);
    if (signal.aborted) return { outcome: "cancelled" };
    if (next.kind === "give_up") return { outcome: "gave_up", summary: `${summary} ${next.why}` };
    if (next.kind === "more" && next.hint) hints.push(next.hint);
    allowed += next.kind === "more" ? loop.attempts : 1;
  }
}

async function askPerson(loop: Loop, faults: Checked[], made: number, agentExitCode: number): Promise<Next> {
  const { run, controls } = loop;
  if (controls.steered) return { kind: "steered" };
  if (!loop.canAsk) return { kind: "give_up", why: "No server is configured, so nobody could be asked." };
  const request = escalation(faults, made, loop.attempts);
  // An agent that is logged out or out of credit fails every attempt, and no hint will cure that.
  const crash = agentExitCode === 0 ? "" : `The agent itself exited with code ${agentExitCode}.\n\n`;
  let asking = true;
  const onPending = ({ id, url }: { id: string; url: string }) => {
    say(`Waiting for a person: ${url}`);
    // Whoever steers wants the agent to go on. The server settles a race with an answer, so neither is lost.
    controls
      .untilSteered()
      .then(() => (asking ? run.withdraw(id) : null))
      .catch((error: unknown) => say(messageOf(error)));
  };
  const answer = await controls.resting(() =>
    run.ask(
      { ...request, context: crash + request.context, expiresInSeconds: loop.askTimeout },
      { signal: loop.signal, onPending },
    ),
  );
  asking = false;
  return controls.steered && !("by" in answer) ? { kind: "steered" } : readNext(answer);
}
