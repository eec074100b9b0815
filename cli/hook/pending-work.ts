// An agent may end its turn and leave a task running, or a prompt scheduled. The harness wakes it for those only once
// the hook has let the turn end.
import type { PendingWork } from "@/lib/harnesses/shared/hooks/adapter";
import { endsInQuestion, oneLine, whatNext } from "@/lib/harnesses/shared/hooks/prompts";
import { startInBackground } from "./background";
import type { Hook } from "./hook";
import { digest } from "./state/file-store";
import * as on from "./state/machine";
import { firstOf, polling } from "./waiting";

/** A harness lists only the start of a long prompt. */
const printOf = (prompt: string) => digest(prompt.trim().slice(0, 900));

export function rememberScheduled({ state }: Hook, prompts: string[], { isAll = false } = {}): void {
  state.apply(on.promptsScheduled, { prints: prompts.map(printOf), isAll });
}

export const isScheduled = ({ state }: Hook, prompt: string) => Boolean(state.files.get("scheduled", printOf(prompt)));

/** Undefined if nothing will wake the agent. A headless one exits without waiting for its schedules. */
export function workThatWakes({ harness }: Hook, pending: PendingWork | undefined): PendingWork | undefined {
  const work = pending && harness.headless ? { ...pending, schedules: [] } : pending;
  return work && work.tasks.length + work.schedules.length > 0 ? work : undefined;
}

function describe({ tasks, schedules }: PendingWork): string {
  const [first = "", ...more] = [...tasks, ...schedules.map(({ prompt }) => prompt)];
  const opening = tasks.length > 0 ? "Running" : "Scheduled";
  return `${opening}: ${oneLine(first)}${more.length > 0 ? ` (and ${more.length} more)` : ""}`;
}

/** Lets the turn end. A question in its last words is still asked while `away`, by the listener, which holds nothing up. */
export function leaveToBackground(hook: Hook, work: PendingWork, { away }: { away: boolean }): null {
  const words = hook.state.files.get("words");
  const times = work.schedules.flatMap(({ at }) => (at ? Math.round(at) : []));
  hook.state.apply(on.turnLeftToBackground, {
    message: describe(work),
    until: work.tasks.length === 0 && times.length > 0 ? Math.min(...times) : undefined,
    ask: away && endsInQuestion(words) ? whatNext(words) : undefined,
  });
  if (hook.harness.headless) startInBackground(hook, "--await-wake");
  return null;
}

/** A headless agent has no listener. This process stands in for one, so that the run ends if the agent is killed. */
export async function awaitWake(hook: Hook): Promise<null> {
  await firstOf(hook, [polling(() => (hook.state.files.get("phase")?.background ? null : true))]);
  return null;
}
