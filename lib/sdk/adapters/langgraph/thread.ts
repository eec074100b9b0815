import { type Pause, withRequestKey } from "../pause";
import { type Interrupt, readInterrupt } from "./interrupts";

export interface Snapshot {
  next: readonly string[];
  tasks: readonly { id: string; interrupts?: readonly Interrupt[] }[];
  config?: { configurable?: Record<string, unknown> };
}

export interface Saver {
  getTuple(config: unknown): Promise<{ pendingWrites?: [task: string, channel: string, value: unknown][] } | undefined>;
}

/** What a thread waits for, and the input that resumes it once each pause has its value. */
export type Halt = { pauses: Pause[]; resume(values: unknown[]): unknown };

/** LangGraph knows a command by this name, so the adapter need not load a copy of LangGraph to make one. */
class Command {
  readonly lg_name = "Command";
  constructor(readonly resume: Record<string, unknown>) {}
}

export function interrupted(thread: unknown, interrupts: readonly Interrupt[]): Halt | null {
  // An id takes one value. A second interrupt under it comes up again once the first is answered.
  const distinct = interrupts.filter(({ id }, index) => id && interrupts.findIndex((one) => one.id === id) === index);
  if (distinct.length === 0) return null;
  const parsed = distinct.map((interrupt) => ({ id: interrupt.id, ...readInterrupt(interrupt) }));
  return {
    pauses: parsed.flatMap(({ id, pauses }) => pauses.map((pause, index) => withRequestKey(pause, thread, id, index))),
    resume(values) {
      const left = [...values];
      // Always by id: a bare value would answer every pending interrupt.
      return new Command(
        Object.fromEntries(parsed.map(({ id, pauses, join }) => [id, join(left.splice(0, pauses.length))])),
      );
    },
  };
}

/** A breakpoint and a crash look the same in a checkpoint, and going on unasked is wrong after either. */
function stoppedPartWay(thread: unknown, { next, config }: Snapshot): Halt | null {
  if (next.length === 0) return null;
  const pause: Pause = {
    ask: {
      kind: "approval",
      title: `Go on with ${[...new Set(next)].join(", ")}?`,
      context:
        "The graph stopped here, at a breakpoint or because its process ended. If the step had begun, it runs again from its start.",
    },
    replyTo: ({ outcome }) => (outcome === "approved" ? { value: null } : null),
  };
  return { pauses: [withRequestKey(pause, thread, config?.configurable?.checkpoint_id)], resume: () => null };
}

/** What a task leaves behind without having finished. */
const UNFINISHED = /^__(?:resume|interrupt|error)/;

export async function haltIn(thread: unknown, snapshot: Snapshot, saver: Saver): Promise<Halt | null> {
  // A task that has since finished still lists its interrupt.
  const writes = snapshot.tasks.length > 0 ? (await saver.getTuple(snapshot.config))?.pendingWrites : [];
  const done = new Set(writes?.flatMap(([task, channel]) => (UNFINISHED.test(channel) ? [] : [task])));
  const open = snapshot.tasks.filter(({ id }) => !done.has(id));
  return (
    interrupted(
      thread,
      open.flatMap((task) => task.interrupts ?? []),
    ) ?? stoppedPartWay(thread, snapshot)
  );
}
