import type { CheckPlan } from "@/cli/checks/plan";
import { type CheckOutcome, describeVerdict, runChecks, type Verdict } from "@/cli/checks/run-checks";
import { childEnvironment, enclosingRuns } from "@/cli/client/choose-run";
import { printMessage } from "@/cli/terminal/output";
import { reportSnapshot, takeSnapshot } from "@/cli/worktree/snapshot";
import type { Controls, Run } from "@/lib/sdk";
import { messageOf } from "@/lib/sdk/errors";
import { plural } from "@/lib/text/format";
import { type AgentResult, describeAgent, runAgent } from "./attempt";
import { agentFailed, checksFailed, escalation, type NextStep, nextStepFrom, type Obstacle } from "./escalate";
import { writeFeedback } from "./feedback";
import type { PipedPrompt } from "./piped-prompt";
import { awaitReview } from "./review";
import { throughUsageLimits } from "./usage-limit";

export interface Loop {
  run: Run;
  controls: Controls;
  command: string[];
  prompt: PipedPrompt | null;
  plan: CheckPlan;
  attempts: number;
  attemptTimeout: number | undefined;
  askTimeout: number | undefined;
  canAsk: boolean;
  /** Work that passes waits for Accept or Send back. */
  review: boolean;
  /** The files as the loop found them, where there can be a snapshot. */
  startTree: string | undefined;
  feedbackFile: string;
  signal: AbortSignal;
}

export type LoopEnd =
  { outcome: "succeeded" | "gave_up"; summary: string; unreviewed?: true } | { outcome: "cancelled" };

type Snapshot = Awaited<ReturnType<typeof takeSnapshot>>;

/** Where no snapshot can tell, an agent that failed this soon is taken to have changed nothing. */
const START_MS = 30_000;

export const treeOf = (snapshot: Snapshot) => (snapshot && "tree" in snapshot ? snapshot.tree : undefined);

/** The agent failed and left no work, so failing checks are not why the attempt came to nothing. */
function failedWithoutWork(agent: AgentResult, before: string | undefined, after: string | undefined): boolean {
  return agent.kind === "failed" && (before && after ? before === after : agent.durationMs < START_MS);
}

/** Runs the agent and then the checks, until they pass or a person ends the loop. */
export async function repeat(loop: Loop): Promise<LoopEnd> {
  const { run, controls, signal } = loop;
  // Each attempt is a new process that remembers nothing, so a hint goes to every later one.
  const hints: string[] = [];
  let failures: CheckOutcome[] = [];
  let timedOutAfter: number | undefined;
  let tree = loop.startTree;
  let allowed = loop.attempts;
  for (let n = 1; ; n++) {
    await controls.checkpoint(signal);
    if (signal.aborted) return { outcome: "cancelled" };
    run.report({ type: "iteration.started", n });
    // Holds here if this iteration is one more than the run's limit allows.
    await controls.checkpoint(signal);
    if (signal.aborted) return { outcome: "cancelled" };
    printMessage(`Attempt ${n} of ${allowed}`);
    const agent = await throughUsageLimits(loop, () => {
      hints.push(...controls.takeSteers());
      return runAgent(run, { ...loop, n, feedback: writeFeedback(hints, failures, timedOutAfter) });
    });
    timedOutAfter = agent.kind === "timed_out" ? agent.seconds : undefined;
    const ending = describeAgent(agent);
    if (ending && !signal.aborted) printMessage(ending);

    // What the attempt changed is reported even if the loop ends here.
    const snapshot = await takeSnapshot(run.key);
    reportSnapshot(run, snapshot);
    const didNothing = failedWithoutWork(agent, tree, treeOf(snapshot));
    const cannotWork = didNothing && agent.kind === "failed" && agent.needsPerson;
    tree = treeOf(snapshot);
    let obstacle = agentFailed(agent);
    let isFutile = cannotWork;
    if (!cannotWork) {
      const verdict = await judgeAttempt(loop, snapshot);
      if (!verdict) return { outcome: "cancelled" };
      failures = verdict.failures;
      if (verdict.passed) {
        const summary = [`After ${plural(n, "attempt")}: ${describeVerdict(verdict)}`, ending]
          .filter(Boolean)
          .join(" ");
        const end = loop.review ? await endByReview(loop, summary) : ({ outcome: "succeeded", summary } as const);
        if (end) return end;
        allowed = n + loop.attempts;
      }
      if (!didNothing) obstacle = checksFailed(verdict, agent, n);
      isFutile = !didNothing && verdict.brokenEnvironment;
    }
    if (signal.aborted) return { outcome: "cancelled" };
    if (n < allowed && !isFutile) continue;

    const next = await askPerson(loop, obstacle);
    if (signal.aborted) return { outcome: "cancelled" };
    if (next.kind === "give_up") return { outcome: "gave_up", summary: `${obstacle.summary} ${next.why}` };
    if (next.kind === "more" && next.hint) hints.push(next.hint);
    allowed = Math.max(allowed, n + (next.kind === "more" ? loop.attempts : 1));
  }
}

/** Null if the signal cut it short. */
async function judgeAttempt({ run, controls, plan, signal }: Loop, snapshot: Snapshot): Promise<Verdict | null> {
  await controls.checkpoint(signal);
  if (signal.aborted) return null;
  const env = childEnvironment(run.key);
  const verdict = await runChecks(run, plan, { env, signal, waiting: enclosingRuns(), unattended: true });
  // Someone else may have edited during a pause, a wait for the lock, or the checks.
  if (verdict && snapshot && "tree" in snapshot && (verdict.outdated || verdict.tree !== snapshot.tree))
    reportSnapshot(run, await takeSnapshot(run.key));
  return verdict;
}

/** Null if the work was sent back. */
async function endByReview(loop: Loop, summary: string): Promise<LoopEnd | null> {
  const step = await awaitReview(loop, summary);
  if (step.kind === "accepted") return { outcome: "succeeded", summary: `${summary} Accepted by ${step.by}.` };
  if (loop.signal.aborted) return { outcome: "cancelled" };
  if (step.kind === "go_on") return null;
  return { outcome: "succeeded", summary: `${summary} Nobody reviewed it in time.`, unreviewed: true };
}

async function askPerson(loop: Loop, obstacle: Obstacle): Promise<NextStep> {
  const { run, controls } = loop;
  if (controls.steered) return { kind: "steered" };
  if (!loop.canAsk) return { kind: "give_up", why: "No server is configured, so nobody could be asked." };
  const request = escalation(obstacle, loop.attempts);
  let asking = true;
  const onPending = ({ id, url }: { id: string; url: string }) => {
    printMessage(`Waiting for a person: ${url}`);
    // A steer means go on, so it withdraws the question. If an answer reaches the server first, both are used.
    controls
      .untilSteered()
      .then(() => (asking ? run.withdraw(id) : null))
      .catch((error: unknown) => printMessage(messageOf(error)));
  };
  const answer = await controls.resting(() =>
    run.ask({ ...request, expiresInSeconds: loop.askTimeout }, { signal: loop.signal, onPending }),
  );
  asking = false;
  return controls.steered && !("by" in answer) ? { kind: "steered" } : nextStepFrom(answer);
}
