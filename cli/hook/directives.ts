import type { Reaction } from "@/lib/harnesses/shared/hooks/adapter";
import type { Directive } from "@/lib/protocol/directives";
import { fetchDirectives } from "@/lib/sdk/directives";
import { POLL } from "@/lib/sdk/requests";
import { retry, sleep } from "@/lib/sdk/retry";
import { refusalError } from "@/lib/sdk/transport";
import type { Hook } from "./hook";
import { relayFiles } from "./state/files";
import * as on from "./state/machine";
import { CONTROL, SESSION } from "./state/machine";
import { MAX_STEER_CHARS, steerParts } from "./steer-text";
import { firstOf, polling, type Waiter } from "./waiting";

/** `claims` name the steers and parts in `text`. `review`: one of them sends work back. */
export type Steers = { text: string; ids: string[]; claims: string[]; review?: true };

export function haltIfStopped({ state }: Hook): Reaction | null {
  const stop = state.files.all("control").find(({ kind }) => kind === "stop");
  return stop
    ? { kind: "halt", text: `${stop.by} stopped this run in Loopwatch. Call no more tools, and end your turn now.` }
    : null;
}

/** The server sends a pause or stop only until its receipt. Where the file of one may be lost, the server is asked. */
export async function restoreControl({ client, state }: Hook): Promise<void> {
  if (!state.is(SESSION.closed) && state.files.isUsable("control")) return;
  const status = await client.hostStatus();
  if (status.kind === "ok" && status.body.control) state.apply(on.controlRestored, status.body.control);
}

/** Applies pause, resume and stop. Gives the steers, since only some hook events can pass a text to the agent. */
function applyDirectives({ adapter, client, state }: Hook, directives: Directive[]): Directive[] {
  for (const directive of directives) {
    const { id, kind } = directive;
    if (kind === "steer") continue;
    if (["pause", "resume", "stop"].includes(kind)) {
      state.apply(on.controlReceived, { directive, stopNote: adapter.stopNote });
    } else {
      const note = "This hook is older than the server.";
      client.report({ type: "receipt", of: id, applied: false, unsupported: true, note });
    }
  }
  return directives.filter(({ id, kind }) => kind === "steer" && !state.files.get("steered", id));
}

/** What the drainer has heard for this run since the last hook. */
function takeRelayed({ client, harness }: Hook): Directive[] {
  const files = relayFiles(client.run);
  const heard = files.get("heard");
  if (heard) files.remove("heard");
  // The server has long since cancelled what was meant for an earlier process of the conversation.
  return heard && heard.since === harness.since ? heard.directives : [];
}

/** Sends what was reported, and applies the run's directives. Gives the steers that wait. */
export async function sync(hook: Hook): Promise<Directive[]> {
  const directives = await hook.client.sync();
  const relayed = takeRelayed(hook);
  return applyDirectives(hook, directives ?? relayed);
}

/**
 * Takes the steers that no other hook has taken. The caller passes on their `text`, and sends receipts for `ids`. A long
 * steer stays queued until its last part is taken.
 */
export function takeSteers({ state }: Hook, steers: Directive[]): Steers | null {
  const taken: Steers = { text: "", ids: [], claims: [] };
  for (const steer of steers) {
    const parts = steerParts(steer);
    for (const [index, part] of parts.entries()) {
      const isLast = index === parts.length - 1;
      const id = isLast ? steer.id : `${steer.id} part ${index + 1}`;
      if (state.files.get("steered", id)) continue;
      if (taken.text && taken.text.length + part.length > MAX_STEER_CHARS) return taken;
      if (!state.apply(on.steerClaimed, { id })) continue;
      taken.text += taken.text ? `\n\n${part}` : part;
      taken.claims.push(id);
      if (isLast) taken.ids.push(id);
      if (steer.review) taken.review = true;
    }
  }
  return taken.text ? taken : null;
}

/** The steers as a text for the agent, with their receipts reported. */
export function deliverSteers(hook: Hook, steers: Directive[]): string | undefined {
  const taken = takeSteers(hook, steers);
  for (const id of taken?.ids ?? []) hook.client.report({ type: "receipt", of: id });
  return taken?.text;
}

/** Applies directives as they come, until `done` gives a result. */
export const followingDirectives =
  <T>(hook: Hook, done: (steers: Directive[]) => T | null | Promise<T | null>): Waiter<T> =>
  async (signal) => {
    const { client } = hook;
    while (!signal.aborted) {
      const began = Date.now();
      const poll = () => fetchDirectives(client.connection, client.run, { waitSeconds: POLL.seconds, signal });
      const reply = await retry(poll, { signal });
      if (reply.kind === "refused") throw refusalError(client.connection, reply);
      if (reply.kind === "unreachable" || signal.aborted) break;
      const steers = applyDirectives(hook, reply.body.items);
      // Also sends whatever was spooled while the server was unreachable.
      await client.flush();
      const found = signal.aborted ? null : await done(steers);
      if (found !== null) return found;
      // A steer that cannot be passed on yet makes every poll return at once.
      await sleep(began + 1000 - Date.now(), signal);
    }
    return null;
  };

/** Holds while the run is paused. Null means go on. */
export async function holdWhilePaused(hook: Hook): Promise<Reaction | null> {
  const { client, state } = hook;
  if (state.is(CONTROL.stopped) || !state.is(CONTROL.paused)) return haltIfStopped(hook);
  await client.flush();
  const resumed = () => (state.is(CONTROL.paused) ? null : true);
  const resumedOrClosed = async () => {
    const status = await client.hostStatus();
    if (status.kind === "ok" && status.body.run?.state === "finished") state.apply(on.closedByReviewer);
    return resumed();
  };
  const ended = await firstOf(hook, [followingDirectives(hook, resumedOrClosed), polling(resumed)]).catch(() => false);
  if (ended === true) return haltIfStopped(hook);
  return { kind: "deny", text: "This run is paused in Loopwatch, so the call was not made. End your turn." };
}
