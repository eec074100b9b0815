import type { Prompt } from "@/lib/harnesses/shared/hooks/adapter";
import { replyIn } from "@/lib/harnesses/shared/hooks/decisions";
import type { Directive } from "@/lib/protocol/directives";
import { followingDirectives, type Steers, takeSteers } from "./directives";
import type { Hook } from "./hook";
import { fileRequest, waitUntilClosed } from "./requests";
import * as on from "./state/machine";
import { CONTROL } from "./state/machine";
import { firstOf, type GaveUp, gaveUp, type Waiter } from "./waiting";

/** A message for an agent whose turn has ended. `ids` are the request or directives that get a receipt for it. */
export type Reply = { kind: "reply" } & Steers;

function steered(hook: Hook, isWanted = (_steer: Directive) => true): Waiter<Reply | GaveUp> {
  return followingDirectives<Reply | GaveUp>(hook, (steers) => {
    if (hook.state.is(CONTROL.stopped)) return gaveUp("The run was stopped.");
    const taken = hook.state.is(CONTROL.paused) ? null : takeSteers(hook, steers.filter(isWanted));
    return taken && { kind: "reply", ...taken };
  });
}

export async function waitForSteer(
  hook: Hook,
  others: Waiter<GaveUp>[],
  isWanted?: (steer: Directive) => boolean,
): Promise<Reply | null> {
  const ended = await firstOf(hook, [steered(hook, isWanted), ...others]);
  return ended.kind === "reply" ? ended : null;
}

/** Asks a person what the agent should do next. A steer is an answer too. */
export async function askWhatNext(hook: Hook, prompt: Prompt, others: Waiter<GaveUp>[]): Promise<Reply | null> {
  const { client, state } = hook;
  const request = await fileRequest(hook, prompt);
  if (!request) return null;
  const { id } = request;
  state.apply(on.questionFiled, { request: id });
  const ended = await waitUntilClosed(hook, request, [steered(hook), ...others]);
  state.apply(on.waitEnded, { call: id });
  // If another hook closed the question, that one withdraws it. A steer that was taken must still be delivered.
  if (!state.apply(on.questionClosed, { call: id }) && ended.kind !== "reply") return null;
  if (ended.kind !== "closed") {
    const reason = ended.kind === "reply" ? "A message was sent to the agent instead." : ended.reason;
    state.apply(on.requestAbandoned, { request: id, reason });
    return ended.kind === "reply" ? ended : null;
  }
  const text = replyIn(ended.request);
  if (!text && ended.request.decision) client.report({ type: "receipt", of: id });
  return text ? { kind: "reply", text, ids: [id], claims: [] } : null;
}
