import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { type Database, MESSAGES_LOST } from "@/db/database";

/** Something on the screens may have changed. */
export const CHANGED = "changed";
/** The same, within one project. Those who listen for `CHANGED` get it, with the project's id. */
export const changedIn = (projectId: string) => `${CHANGED}:${projectId}`;
/** In place of a project's id, where it could be any. */
export const SOME_PROJECT = "some";

const projectOf = (topic: string) => (topic.startsWith(changedIn("")) ? topic.slice(changedIn("").length) : undefined);
/** This process is shutting down: every wait answers at once, and its client comes back to another. */
export const CLOSING = "closing";

const NOTIFY_BYTES = 7000;
/** Screens can wait a little, and a commit that notifies holds a lock on the whole Postgres cluster. */
const COALESCE_CHANGES_MS = 250;
const POLL_MS = 1000;

/** A kind of thing that callers wait for. */
export interface Watch {
  /** Waiters that share a name share one poll. */
  name: string;
  topic(id: string): string;
  /** Which of these are worth reading again. One query, however many are waiting. */
  poll(ids: string[]): Promise<string[]>;
}

/** Wakes whoever waits for a topic, in this server process and in the others. A topic has no spaces. */
export class Bus {
  readonly #database: Database;
  readonly #emitter = new EventEmitter().setMaxListeners(0);
  /** Begins each message, since Postgres also notifies the sender. To any other process it is a topic that nobody wants. */
  readonly #signature = `from:${randomUUID()} `;
  readonly #outgoing = new Set<string>();
  #sendTimer: NodeJS.Timeout | null = null;
  /** By a watch's name: how many wait for each id. */
  readonly #waiters = new Map<string, Map<string, number>>();

  constructor(database: Database) {
    this.#database = database;
    database.listen((message) => {
      if (message.startsWith(this.#signature)) return;
      for (const topic of message.trim().split(" ")) this.emitHere(topic === MESSAGES_LOST ? CHANGED : topic);
    });
  }

  /** Gives a function that unsubscribes. */
  on(topic: string, listener: (projectId?: string) => void): () => void {
    this.#emitter.on(topic, listener);
    return () => this.#emitter.off(topic, listener);
  }

  /** Like `on`, but a poll underneath also finds what a lost or disabled NOTIFY did not announce. */
  watch(watch: Watch, id: string, listener: () => void): () => void {
    const polled = this.#waiters.get(watch.name);
    const waiters = polled ?? new Map<string, number>();
    waiters.set(id, (waiters.get(id) ?? 0) + 1);
    if (!polled) void this.#pollWhileWaited(watch, waiters);
    const unsubscribe = this.on(watch.topic(id), listener);
    return () => {
      unsubscribe();
      const left = (waiters.get(id) ?? 1) - 1;
      if (left === 0) waiters.delete(id);
      else waiters.set(id, left);
    };
  }

  emitHere(topic: string): void {
    const projectId = projectOf(topic);
    if (projectId) this.#emitter.emit(CHANGED, projectId);
    else this.#emitter.emit(topic);
  }

  /** Emits in every server process. From a transaction use `tx.announce`, which waits for the commit. */
  emit(topics: Iterable<string>): void {
    let urgent = false;
    for (const topic of topics) {
      this.emitHere(topic);
      this.#outgoing.add(topic);
      urgent ||= topic !== CHANGED && !projectOf(topic);
    }
    if (this.#outgoing.size === 0 || (this.#sendTimer && !urgent)) return;
    if (this.#sendTimer) clearTimeout(this.#sendTimer);
    this.#sendTimer = setTimeout(() => this.#send(), urgent ? 0 : COALESCE_CHANGES_MS).unref();
  }

  #send(): void {
    this.#sendTimer = null;
    const messages = [""];
    for (const topic of this.#outgoing) {
      if ((messages[0]?.length ?? 0) + topic.length > NOTIFY_BYTES) messages.unshift("");
      messages[0] += `${topic} `;
    }
    this.#outgoing.clear();
    // A lost message costs a waiter one poll's delay.
    for (const message of messages) this.#database.notify(this.#signature + message).catch(() => {});
  }

  async #pollWhileWaited(watch: Watch, waiters: Map<string, number>): Promise<void> {
    this.#waiters.set(watch.name, waiters);
    while (true) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS).unref());
      if (waiters.size === 0) break;
      const ready = await watch.poll([...waiters.keys()]).catch(() => []);
      for (const id of ready) this.emitHere(watch.topic(id));
    }
    this.#waiters.delete(watch.name);
  }
}
