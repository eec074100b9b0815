import type { Failure, HookEventOf, Reaction } from "@/lib/harnesses/shared/hooks/adapter";
import { BRIEF_RETRY_MS, nextTry, outOfQuota } from "@/lib/harnesses/shared/usage-limit/next-try";
import { retry, sleep } from "@/lib/sdk/retry";
import { sleepUntil } from "../machine/sleep-until";
import { followingDirectives, haltIfStopped, takeSteers } from "./directives";
import { type Hook, isUnattended } from "./hook";
import type { Reply } from "./reply";
import * as on from "./state/machine";
import { CONTROL } from "./state/machine";
import { readTranscript } from "./transcript";
import { firstOf, type GaveUp, gaveUp, type Waiter } from "./waiting";

/** The row with the exact reset time reaches the transcript just after the hook that reports the failure. */
const TRANSCRIPT_LAG_MS = 500;
const ASK_SERVER_MS = 10_000;
/** A harness's own timer is late by this much only if the machine has slept. */
const OVERDUE_MS = 30_000;

/** It has no `ids`, since no person wrote it. */
const GO_ON: Reply = {
  kind: "reply",
  text: "Loopwatch: a usage limit cut your last turn short. Carry on with the task from where you were.",
  ids: [],
  claims: [],
};

/** A steer, or a resume, which to a run that is out of quota means "try now". */
function told(hook: Hook): Waiter<Reply | GaveUp> {
  const { state } = hook;
  const resumes = () => state.files.all("control").filter(({ kind }) => kind === "resume").length;
  const before = resumes();
  return followingDirectives<Reply | GaveUp>(hook, (steers) => {
    if (state.is(CONTROL.stopped)) return gaveUp("The run was stopped.");
    if (state.is(CONTROL.paused)) return null;
    const taken = takeSteers(hook, steers);
    return taken ? { kind: "reply", ...taken } : resumes() > before ? GO_ON : null;
  });
}

/** Undefined if the server does not say. A laptop that has just woken needs a moment to reach it. */
async function isAway({ client }: Hook): Promise<boolean | undefined> {
  const signal = AbortSignal.timeout(ASK_SERVER_MS);
  const status = await retry(() => client.hostStatus(signal), { signal });
  return status.kind === "ok" ? status.body.away : undefined;
}

/** Waits at a terminal whose turn a usage limit has ended. Gives what to wake the agent with, or null to leave it. */
export async function waitOutLimit(hook: Hook, failure: Failure, others: Waiter<GaveUp>[]): Promise<Reply | null> {
  const { client, state } = hook;
  await sleep(TRANSCRIPT_LAG_MS);
  readTranscript(hook);
  const limit = { ...failure, resetsAt: state.files.get("failure")?.resetsAt };
  const next = nextTry(limit, state.files.get("limitWaits") ?? 0, Date.now());
  // Someone may have typed a prompt meanwhile.
  if (!next || !state.files.get("phase")?.limit) return null;
  client.report(outOfQuota(limit, next));
  await client.flush();

  const reset: Waiter<{ kind: "reset"; nobodyThere: boolean }> = async (signal) => {
    const wasAway = isUnattended(hook) || (await isAway(hook));
    await sleepUntil(next.at, signal);
    // A pause outlasts the reset, and the resume that ends it wakes the agent.
    if (signal.aborted || state.is(CONTROL.paused)) return null;
    return { kind: "reset", nobodyThere: isUnattended(hook) || ((await isAway(hook)) ?? wasAway ?? false) };
  };
  const ended = await firstOf<Reply | GaveUp | { kind: "reset"; nobodyThere: boolean }>(hook, [
    told(hook),
    reset,
    ...others,
  ]);
  if (ended.kind !== "reset") return ended.kind === "reply" ? ended : null;
  if (ended.nobodyThere) {
    state.apply(on.limitWaitedOut);
    return GO_ON;
  }
  state.apply(on.limitLeftToPerson);
  await client.flush();
  return null;
}

/** Lets a person end a long wait that the harness keeps by itself, and ends one that has overrun. */
export async function followRetry(hook: Hook, event: HookEventOf<"retry_wait">): Promise<Reaction | null> {
  const { client, state, harness, context } = hook;
  const { rateLimited, retryAt } = event;
  // A headless process would exit when its wait is cut short, and a subagent would end.
  if (!rateLimited || retryAt - Date.now() < BRIEF_RETRY_MS || harness.headless || context.agent) return null;
  client.report(outOfQuota(event, { at: retryAt, isGuess: false }));
  await client.flush();
  const overdue: Waiter<Reply> = async (signal) => {
    await sleepUntil(retryAt + OVERDUE_MS, signal);
    return signal.aborted || state.is(CONTROL.paused) ? null : GO_ON;
  };
  const ended = await firstOf<Reply | GaveUp>(hook, [told(hook), overdue]);
  if (ended.kind !== "reply") return haltIfStopped(hook);
  state.apply(on.turnResumed, ended);
  if (ended !== GO_ON) state.apply(on.replyDelivered, ended);
  return { kind: "continue", text: ended.text };
}
