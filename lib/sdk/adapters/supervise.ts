import { Controls } from "../controls";
import { messageOf } from "../errors";
import type { AgentRequest, Answer, Outcome, Run } from "../index";
import { type Decided, decide } from "./decide";
import type { Pause } from "./pause";

export interface AdapterOptions<Output> {
  /** How the run ended, `succeeded` by default. Null leaves it idle, for a conversation that has more turns. */
  outcome?: (output: Output) => Outcome | null;
  /** Gets what a person tells the run, before its next step. Without it, a steer is declined. */
  onSteer?: (text: string) => void;
  /** Gets each request, with its `url`, once it is filed. */
  onPending?: (request: AgentRequest) => void;
  /** Lets each request expire. By default it waits for as long as it takes. */
  expiresInSeconds?: number;
  /** Email addresses. Only these people may decide its requests. */
  approvers?: string[];
}

export type Ending<Output> =
  | { kind: "finished"; output: Output }
  /** A person stopped the run, or the caller's signal aborted. */
  | { kind: "stopped" }
  /** The framework could not be told this answer. It is still paused, and the next call asks again. */
  | { kind: "unanswered"; answer: Answer };

/** What an adapter gets while it drives a framework. */
export interface Supervisor {
  signal: AbortSignal;
  /** Holds while the run is paused, hands over steers, and throws once the run is stopped. */
  beforeStep(): Promise<void>;
  decide(pauses: Pause[]): Promise<Decided>;
}

function reportEnding<Output>(run: Run, ending: Ending<Output>, options: AdapterOptions<Output>): void {
  if (ending.kind === "finished") {
    const outcome = options.outcome ? options.outcome(ending.output) : "succeeded";
    if (outcome) run.finish(outcome);
    else run.report({ type: "run.idle", reason: "no_work" });
  } else if (ending.kind === "stopped") run.finish("cancelled", "Stopped before it was done.");
  else {
    const { outcome } = ending.answer;
    const ended = outcome === "expired" ? outcome : `was ${outcome}`;
    run.finish(outcome === "withdrawn" ? "cancelled" : "gave_up", `A request ${ended}. The agent stays paused.`);
  }
}

/** The part that is the same for every framework: heartbeats, directives, requests and the run's end. */
export async function supervise<Output>(
  run: Run,
  options: AdapterOptions<Output> & { signal?: AbortSignal },
  drive: (supervisor: Supervisor) => Promise<Ending<Output>>,
): Promise<Ending<Output>> {
  const { onSteer, onPending, expiresInSeconds, approvers } = options;
  const controls = new Controls((id, outcome) => run.receipt(id, outcome));
  const failed = new AbortController();
  const signal = AbortSignal.any([controls.stopped, failed.signal, ...(options.signal ? [options.signal] : [])]);
  const stopHeartbeat = run.keepAlive();
  const stopListening = run.onDirective((directive) => {
    if (directive.kind !== "steer" || onSteer) controls.accept(directive);
    else
      run.receipt(directive.id, { applied: false, unsupported: true, note: "This agent has no way to read a steer." });
  });

  try {
    const ending = await drive({
      signal,
      async beforeStep() {
        await controls.checkpoint(signal);
        if (signal.aborted) throw new Error("The run was stopped.", { cause: signal.reason });
        for (const text of controls.takeSteers()) onSteer?.(text);
      },
      decide: (pauses) =>
        controls.resting(() => decide(run, pauses, { signal, expiresInSeconds, approvers, onPending })),
    }).catch((error: unknown): Ending<Output> => {
      if (signal.aborted) return { kind: "stopped" };
      throw error;
    });
    const last: Ending<Output> = signal.aborted ? { kind: "stopped" } : ending;
    reportEnding(run, last, options);
    return last;
  } catch (error) {
    failed.abort(error);
    run.finish("failed", messageOf(error));
    throw error;
  } finally {
    stopHeartbeat();
    stopListening();
    controls.close();
  }
}
