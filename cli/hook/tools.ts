import type { HookEventOf, Reaction } from "@/lib/harnesses/shared/hooks/adapter";
import { statedReason } from "@/lib/harnesses/shared/hooks/commands";
import { commandOf } from "@/lib/harnesses/shared/hooks/fields";
import { isPlanTool } from "@/lib/harnesses/shared/plan";
import { deliverSteers, haltIfStopped, holdWhilePaused, sync } from "./directives";
import { reportEndedTasks } from "./ended-tasks";
import type { Hook } from "./hook";
import { factsOf, identifyCall, matchingCalls } from "./match-call";
import { askPermission } from "./permission";
import { enterWorktree } from "./snapshots";
import * as on from "./state/machine";
import { readTranscript } from "./transcript";

export async function beforeTool(hook: Hook, event: HookEventOf<"before_tool">): Promise<Reaction | null> {
  const { state } = hook;
  const { tool, input, prompt } = event;
  readTranscript(hook);
  const open = identifyCall(hook, event);
  const { call } = open;
  state.apply(on.callStarted, { open, input });
  await enterWorktree(hook);
  await sync(hook);
  const held = await holdWhilePaused(hook);
  if (held?.kind === "deny") state.apply(on.callBlocked, { call, tool, input, text: held.text, ok: false });
  return held ?? (prompt ? askPermission(hook, { call, tool, input, prompt }) : null);
}

export async function afterTool(hook: Hook, event: HookEventOf<"after_tool">): Promise<Reaction | null> {
  const { state } = hook;
  const open = matchingCalls(hook, event)[0];
  const call = event.call ?? open?.call;
  const exits = readTranscript(hook).flatMap((one) => (one.kind === "exit" && one.call === call ? one : []));
  // For a command that ran on, an earlier hook may have read how it ended, and this one has only its last lines.
  const exit =
    exits.find(({ output }) => output) ?? exits.at(-1) ?? (call ? state.files.get("background", call) : undefined);
  const { ended, scheduled: _, ...given } = event;

  const result = { ...given, call, facts: factsOf(hook, { ...event, call }) };
  const settled = exit?.exitCode !== undefined && {
    exitCode: exit.exitCode,
    ok: exit.exitCode === 0,
    output: exit.output || event.output,
  };
  state.apply(on.callFinished, { result: { ...result, ...settled }, open: open?.call });
  reportEndedTasks(hook, ended);
  if (isPlanTool(event.tool)) state.apply(on.planWritten, event);
  const reason = statedReason(commandOf(event.input) ?? "");
  if (reason) state.apply(on.reasonStated, reason);

  const steers = await sync(hook);
  const halt = haltIfStopped(hook);
  if (halt) return halt;
  const queued = open && state.files.get("tell", open.call);
  if (queued) state.apply(on.messageDelivered, open);
  const text = [queued, deliverSteers(hook, steers)].filter(Boolean).join("\n\n");
  return text ? { kind: "inform", text } : null;
}
