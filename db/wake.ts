import { EventEmitter } from "node:events";
import { database } from "./database";

/** Something on the screens may have changed. Other topics name one thing that somebody waits for. */
export const CHANGED = "changed";

const NOTIFY_BYTES = 7000;
/** Screens can wait a little; a notifying commit holds a lock on the whole cluster. */
const COALESCE_CHANGES_MS = 250;

interface Bus {
  emitter: EventEmitter;
  outgoing: Set<string>;
  timer: NodeJS.Timeout | null;
}

const shared = globalThis as { loopwatchBus?: Bus };
shared.loopwatchBus ??= { emitter: new EventEmitter().setMaxListeners(0), outgoing: new Set(), timer: null };
const bus = shared.loopwatchBus;

export function onWake(topic: string, listener: () => void): () => void {
  bus.emitter.on(topic, listener);
  return () => bus.emitter.off(topic, listener);
}

export function wakeHere(topic: string): void {
  bus.emitter.emit(topic);
}

function send(): void {
  bus.timer = null;
  const messages = [""];
  for (const topic of bus.outgoing) {
    if ((messages[0]?.length ?? 0) + topic.length > NOTIFY_BYTES) messages.unshift("");
    messages[0] += `${topic} `;
  }
  bus.outgoing.clear();
  // A lost message costs a second: waiters are polled for underneath.
  for (const message of messages)
    database()
      .notify(message)
      .catch(() => {});
}

/** Wakes listeners in this process and in the others. Call it after the commit. */
export function wake(topics: Iterable<string>): void {
  let urgent = false;
  for (const topic of topics) {
    wakeHere(topic);
    bus.outgoing.add(topic);
    urgent ||= topic !== CHANGED;
  }
  if (bus.outgoing.size === 0 || (bus.timer && !urgent)) return;
  if (bus.timer) clearTimeout(bus.timer);
  bus.timer = setTimeout(send, urgent ? 0 : COALESCE_CHANGES_MS).unref();
}

export function listenToOtherProcesses(): void {
  database().listen((message) => {
    for (const topic of message.trim().split(" ")) wakeHere(topic);
  });
}
