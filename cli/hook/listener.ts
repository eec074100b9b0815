// Between turns no hook runs, so a listener process carries a person's reply to the idle terminal.
import type { Reaction } from "@/lib/harnesses/shared/hooks/adapter";
import { AT_THE_TERMINAL } from "@/lib/protocol/withdrawal";
import { childProcess } from "../machine/child-process";
import type { Hook } from "./hook";
import { askWhatNext, type Reply, waitForSteer } from "./reply";
import { sendWithdrawals } from "./requests";
import { snapshotIfCutShort } from "./snapshots";
import * as on from "./state/machine";
import { CONTROL, TURN } from "./state/machine";
import { readTranscript } from "./transcript";
import { waitOutLimit } from "./usage-limit";
import { firstOf, gaveUp, polling } from "./waiting";

/** Null once the agent has the reply, or why it could not be delivered. */
function wake({ adapter, context }: Hook, { text }: Reply): string | null {
  if (adapter.wake === "hook") return null;
  if (adapter.wake === "never") {
    return `${adapter.label} takes no message once its turn has ended. With Away on, it waits for one before it ends.`;
  }
  const [program = "", ...args] = adapter.wake(context.session, text);
  const { status, stderr, error } = childProcess().spawnSync(program, args, { encoding: "utf8", timeout: 60_000 });
  return status === 0 ? null : `\`${program} ${args[0]}\` failed: ${error?.message ?? stderr.trim()}`;
}

export async function listen(hook: Hook): Promise<Reaction | null> {
  const { adapter, client, state, harness } = hook;
  if (harness.headless) return null;
  state.apply(on.listenerStarted, { pid: process.pid });
  const isCurrent = () => state.files.get("listener") === process.pid;
  const isIdle = () => isCurrent() && state.is(TURN.idle);
  // A harness may start the listener beside the hook that ends the turn, which may hold for hours or go on with the turn.
  const turnOver = polling(() => (isCurrent() && state.is(TURN.busy) ? null : isIdle()));
  if ((await firstOf(hook, [turnOver])) !== true) return null;
  const noLongerIdle = [polling(() => (isIdle() ? null : gaveUp(AT_THE_TERMINAL)))];
  // The turn's last lines reach the transcript only after that hook.
  readTranscript(hook);
  snapshotIfCutShort(hook);
  await client.flush();

  const { ask, limit } = state.files.get("phase") ?? {};
  let reply = ask ? await askWhatNext(hook, ask, noLongerIdle) : null;
  if (limit && adapter.wake !== "never") reply = await waitOutLimit(hook, limit, noLongerIdle);
  await sendWithdrawals(hook);
  // A review that cannot be delivered now stays queued, for the next prompt or `loopwatch resume`.
  let takesReviews = adapter.wake !== "never";
  for (; !state.is(CONTROL.stopped); reply = null) {
    reply ??= await waitForSteer(hook, noLongerIdle, ({ review }) => takesReviews || !review);
    if (!reply) break;
    state.apply(on.textInjected, reply);
    const note = wake(hook, reply);
    if (note === null) {
      // The prompt's own hook may have come first, and its turn may even be over.
      if (state.files.get("injected")) state.apply(on.turnResumed, reply);
      // Loopwatch's own word after a usage limit is no person's message.
      if (reply.ids.length + reply.claims.length > 0) state.apply(on.replyDelivered, reply);
      return adapter.wake === "hook" ? { kind: "continue", text: reply.text } : null;
    }
    if (reply.review) {
      takesReviews = false;
      for (const id of reply.claims) state.apply(on.steerReleased, { id });
      continue;
    }
    const unsupported = adapter.wake === "never";
    for (const of of reply.ids) client.report({ type: "receipt", of, applied: false, unsupported, note });
    await client.flush();
  }
  return null;
}
