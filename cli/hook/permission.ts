import type { Dialog, Prompt, Reaction, ToolCall } from "@/lib/harnesses/shared/hooks/adapter";
import { reactionTo } from "@/lib/harnesses/shared/hooks/decisions";
import { AT_THE_TERMINAL } from "@/lib/protocol/withdrawal";
import { placeOfCommand } from "./command-place";
import { followingDirectives, haltIfStopped, holdWhilePaused, sync } from "./directives";
import type { Hook } from "./hook";
import { identifyCall, matchingCalls } from "./match-call";
import { lookBeforePush } from "./push";
import { AWAY_TURNED_OFF, awayTurnedOff, fileRequest, waitUntilClosed } from "./requests";
import * as on from "./state/machine";
import { CONTROL, REQUEST } from "./state/machine";
import { gaveUp, polling } from "./waiting";

type PromptedCall = ToolCall & { prompt: Prompt; dialog?: Dialog };

export const undecided = (why: string): Reaction => ({ kind: "undecided", text: `Nobody approved this call. ${why}` });

/** The call that a prompt is about. Of two identical calls, each prompt gets its own. */
function claimCall(hook: Hook, given: PromptedCall): string {
  const { state } = hook;
  const found = matchingCalls(hook, given).find(
    (one) => state.apply(on.requestClaimed, one) || one.call === given.call,
  );
  const open = found ?? identifyCall(hook, given, true);
  if (!found) state.apply(on.callOpened, open);
  state.apply(on.requestBegun, open);
  return open.call;
}

async function fileForCall(hook: Hook, call: string, given: PromptedCall, terminalOnly?: true) {
  const { state } = hook;
  const push = await lookBeforePush(hook, given);
  const request = await fileRequest(hook, given.prompt, {
    push,
    ...placeOfCommand(given.input, hook.adapter.hidesWorkdir ? undefined : hook.context.cwd),
    call: state.files.get("call", call)?.unseen ? undefined : call,
    ...(terminalOnly && { terminalOnly, editable: false }),
  });
  if (request) state.apply(on.requestFiled, { call, request: request.id, terminalOnly });
  return request;
}

/** Shows a prompt that only the terminal can answer. The call's result closes it. */
export async function showTerminalPrompt(hook: Hook, given: PromptedCall): Promise<null> {
  const known = matchingCalls(hook, given);
  // The gate has already filed a call that it handed to the terminal.
  if (known.length > 0 && known.every((one) => hook.state.is(REQUEST.pending, one))) return null;
  await fileForCall(hook, claimCall(hook, given), given, true);
  return null;
}

/** The terminal shows its dialogs one at a time, the oldest first. */
export function closeDialog({ state }: Hook, { tool }: { tool: string }): null {
  const [oldest] = state.files
    .all("call")
    .filter((one) => one.tool === tool && state.files.get("asked", one.call)?.terminalOnly)
    .sort((a, b) => a.at - b.at);
  if (oldest) state.apply(on.dialogClosed, oldest);
  return null;
}

async function waitForDecision(hook: Hook, call: string, given: PromptedCall): Promise<Reaction> {
  const { adapter, client, state, harness } = hook;
  const locksTerminal = !harness.headless && (!adapter.showsPrompt || given.dialog !== undefined);
  const handToTerminal = async () => {
    await fileForCall(hook, call, given, true);
    return undecided("It is asked at the terminal.");
  };
  if (locksTerminal) {
    const status = await client.hostStatus();
    if (status.kind !== "ok") return undecided("Loopwatch cannot be reached.");
    if (!status.body.away) return handToTerminal();
  }
  const request = await fileForCall(hook, call, given);
  if (!request) return undecided("Loopwatch cannot be reached.");

  const ended = await waitUntilClosed(hook, request, [
    polling(() => (state.files.get("asked", call) ? null : gaveUp(AT_THE_TERMINAL))),
    followingDirectives(hook, () => (state.is(CONTROL.stopped) ? gaveUp("The run was stopped.") : null)),
    ...(locksTerminal ? [awayTurnedOff(hook)] : []),
  ]);
  // The hook that dropped the request also withdraws it.
  if (!state.apply(on.waitEnded, { call })) return haltIfStopped(hook) ?? undecided(AT_THE_TERMINAL);
  if (ended.kind === "gave_up") {
    state.apply(on.requestAbandoned, { request: request.id, reason: ended.reason });
    if (ended !== AWAY_TURNED_OFF) return haltIfStopped(hook) ?? undecided(ended.text);
    state.apply(on.requestBegun, { call });
    return haltIfStopped(hook) ?? handToTerminal();
  }
  const { reaction, receipt, message } = reactionTo(ended.request, given.input);
  const fault = reaction.kind === "answer" && given.dialog?.faultIn(reaction.answers);
  if (fault) {
    client.report({ type: "receipt", of: request.id, applied: false, note: `${fault} It is asked again.` });
    await client.flush();
    state.apply(on.requestBegun, { call });
    const context = [`Your last answer did not fit. ${fault}`, given.prompt.context].filter(Boolean).join("\n\n");
    return waitForDecision(hook, call, { ...given, prompt: { ...given.prompt, context } });
  }
  if (message && !given.dialog) state.apply(on.messageQueued, { call, text: message });
  if (receipt) client.report({ type: "receipt", of: request.id, ...receipt });
  await sync(hook);
  return (reaction.kind === "allow" ? await holdWhilePaused(hook) : haltIfStopped(hook)) ?? reaction;
}

/** Puts a prompt to a person. Only their approval, or a rule's, ever leads to `allow`. */
export async function askPermission(hook: Hook, given: PromptedCall): Promise<Reaction> {
  const { adapter, state, harness } = hook;
  const { tool, input } = given;
  const call = claimCall(hook, given);
  const reaction = haltIfStopped(hook) ?? (await waitForDecision(hook, call, given));
  if (given.dialog) {
    // One that was handed to the terminal stays open until it is answered there.
    if (!state.is(REQUEST.pending, { call })) state.apply(on.dialogClosed, { call });
    return reaction;
  }
  // The result will come with the edited input, and must match this call.
  if (reaction.kind === "allow" && reaction.input) {
    state.apply(on.callOpened, identifyCall(hook, { call, tool, input: reaction.input }));
  }
  if (reaction.kind === "deny") {
    state.apply(on.callBlocked, { call, tool, input, text: reaction.text, ok: false });
    if (adapter.showsPrompt && !harness.headless) state.apply(on.callRejectedBesideTerminal, { call });
  }
  // These harnesses take an answer only as the reason for not running the tool that asks.
  if (reaction.kind === "answer" && !adapter.showsPrompt) {
    state.apply(on.callBlocked, { call, tool, input, text: reaction.text, ok: true });
  }
  return reaction;
}
