import type { HookEvent, Reaction } from "@/lib/harnesses/shared/hooks/adapter";
import { AT_THE_TERMINAL } from "@/lib/protocol/withdrawal";
import { haltIfStopped, restoreControl } from "./directives";
import type { Hook } from "./hook";
import { rememberScheduled } from "./pending-work";
import { askPermission, closeDialog, showTerminalPrompt } from "./permission";
import { sendWithdrawals } from "./requests";
import { endSubagents, finishIfHarnessDied, openSession } from "./session";
import { snapshotIfCutShort } from "./snapshots";
import * as on from "./state/machine";
import { CALL, CONTROL, SESSION } from "./state/machine";
import { afterTool, beforeTool } from "./tools";
import { readTranscript, skipCopiedTranscript } from "./transcript";
import { endTurn, startTurn } from "./turn";
import { followRetry } from "./usage-limit";

const CAN_HALT: HookEvent["kind"][] = ["before_tool", "permission", "after_tool", "turn_end"];

/** Gives what the harness should do about the event, if anything. */
export async function handleEvent(hook: Hook, event: HookEvent): Promise<Reaction | null> {
  const { adapter, state } = hook;
  if (event.kind === "session_start") {
    state.apply(on.conversationLoaded);
    if (event.forked) skipCopiedTranscript(hook);
    return null;
  }
  if (event.kind === "prompt") return startTurn(hook, event);
  // A harness may report the end of an internal helper whose start it never reported.
  if ((event.kind === "session_end" || event.kind === "subagent_end") && state.is(SESSION.closed)) return null;
  if (event.kind === "session_end") endSubagents(hook, "The conversation has ended.");
  // Also for a run that is stopped, whose turn never reaches the hook that lists its schedules.
  if (event.kind === "after_tool" && event.scheduled) rememberScheduled(hook, [event.scheduled]);
  if (event.kind === "turn_end" && event.pending)
    rememberScheduled(
      hook,
      event.pending.schedules.map(({ prompt }) => prompt),
      { isAll: true },
    );
  if (event.kind !== "subagent_start") await restoreControl(hook);
  if (state.is(CONTROL.stopped)) {
    readTranscript(hook);
    return CAN_HALT.includes(event.kind) ? haltIfStopped(hook) : null;
  }
  // Neither begins a turn, and `run.started` would show an idle run as working.
  if (event.kind !== "session_end" && event.kind !== "compacted") openSession(hook);

  switch (event.kind) {
    case "before_tool":
      return beforeTool(hook, event);
    case "permission":
      // With no answer from the hook, the harness goes on to its own reviewer.
      return state.files.get("reviewsItself") ? null : askPermission(hook, event);
    case "dialog_closed":
      return closeDialog(hook, event);
    case "terminal_prompt":
      return showTerminalPrompt(hook, event);
    case "answered_at_terminal":
      state.apply(on.requestDropped, { call: event.call, reason: AT_THE_TERMINAL });
      return null;
    case "after_tool":
      return afterTool(hook, event);
    case "calls_over":
      // For the batch of a call that never ran.
      if (event.calls.some((call) => state.is(CALL.open, call))) readTranscript(hook);
      for (const call of event.calls) state.apply(on.callOver, call);
      return null;
    case "turn_end":
      return endTurn(hook, event);
    case "subagent_start":
      return null;
    case "subagent_end":
      readTranscript(hook);
      state.apply(on.agentSpoke, { text: event.lastWords });
      state.apply(on.subagentEnded);
      return null;
    case "compacted":
      state.apply(on.compacted, event);
      return null;
    case "api_failure":
      state.apply(on.apiFailed, event);
      return null;
    case "retry_wait":
      return followRetry(hook, event);
    case "interrupt":
      state.apply(on.turnInterrupted);
      return null;
    case "session_end":
      readTranscript(hook);
      state.apply(on.sessionEnded, { label: adapter.label });
      return null;
  }
}

/** Sends what is left. Withdrawals go first, since finishing the run would withdraw them with a less exact reason. */
export async function flushBeforeExit(hook: Hook): Promise<void> {
  const { client } = hook;
  finishIfHarnessDied(hook);
  snapshotIfCutShort(hook);
  const hadEvents = client.hasEvents;
  client.save();
  await sendWithdrawals(hook);
  if (hadEvents || client.hasEvents) await client.flush();
  await client.finishSending();
}
