import type { Adapter, HookContext } from "@/lib/harnesses/shared/hooks/adapter";
import { messageOf } from "@/lib/sdk/errors";
import { isAlive } from "./processes";
import type { RunClient } from "./run-client";
import { StateMachine } from "./state/engine";
import { faultFiles, type RunFiles, runFiles } from "./state/files";

/** One process of the hook, and all that its handlers work with. */
export interface Hook {
  adapter: Adapter;
  context: HookContext;
  harness: RunFiles["harness"];
  client: RunClient;
  state: StateMachine;
  /** Aborts when the harness tells the hook to end. */
  killed: AbortSignal;
}

/** Keeps an error for `doctor`, since a harness shows nobody what its hook says. */
export function recordFault(error: unknown): void {
  faultFiles().set("fault", { at: Date.now(), message: messageOf(error) });
}

export const isUnattended = ({ harness }: Hook) => harness.headless || process.env.LOOPWATCH_UNATTENDED === "1";

/** A subagent's changes are its parent's. `loop` looks at its agent's itself, and a check's agent must start no checks. */
export const ownsItsWork = ({ context }: Hook) =>
  !context.agent && process.env.LOOPWATCH_LOOP !== "1" && !process.env.LOOPWATCH_SAVED_CHECK;

/** A headless agent that was told not to end before its work is reviewed. */
export const waitsForReview = (hook: Hook) =>
  hook.harness.headless && process.env.LOOPWATCH_REVIEW === "1" && ownsItsWork(hook);

/** The state of this hook's run, its parent or a subagent. What a transition reports goes out through `client`. */
export function stateOf(run: string, { context, harness, client }: Pick<Hook, "context" | "harness" | "client">) {
  const subagent = run === context.agent?.run || run !== context.session;
  const environment = {
    headless: harness.headless,
    subagent,
    inLoop: process.env.LOOPWATCH_LOOP === "1",
    now: Date.now,
    isAlive,
  };
  return new StateMachine(runFiles(run), environment, (event) => client.report(event, run));
}
