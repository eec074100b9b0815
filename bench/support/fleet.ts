import { setTimeout as sleep } from "node:timers/promises";
import { eventsOf, hookEventOf } from "./events";
import { sendAll, succeed } from "./http";
import { realText } from "./real-text";
import { AS_AGENT, type Rig } from "./rig";

const EVERY_MS = 2000;
/** The events that each run has before it is measured. */
const HISTORY = 100;
/** Each hook is a new process, and so makes a new connection. */
const AS_HOOK = { ...AS_AGENT, "content-type": "application/json", connection: "close" };

/**
 * Starts `work` every `everyMs`, whether or not earlier ones have ended, so that a slow server gets no less load.
 * Each is told when it was due.
 */
export async function onSchedule<T>(seconds: number, everyMs: number, work: (dueAt: number) => Promise<T>) {
  const began = performance.now();
  const started: Promise<T>[] = [];
  for (let offset = 0; offset < seconds * 1000; offset += everyMs) {
    const early = began + offset - performance.now();
    if (early > 0) await sleep(early);
    const result = work(Math.min(began + offset, performance.now()));
    // A failure is thrown below.
    result.catch(() => {});
    started.push(result);
  }
  await sleep(Math.max(0, began + seconds * 1000 - performance.now()));
  return Promise.all(started);
}

/** Agents in the middle of their runs, which report as hooks do: one event a request. */
export async function startFleet(rig: Rig, size: number) {
  const keyOf = (agent: number) => `agent-${agent}`;
  const keys = Array.from({ length: size }, (_, agent) => keyOf(agent));
  const textOf = (agent: number) => (n: number, chars: number) => realText(agent * 10_007 + n, chars);
  await sendAll(keys.entries(), ([agent, key]) =>
    rig.send(
      eventsOf(key, 0, HISTORY, textOf(agent)).map((event, n) => ({
        ...event,
        at: Date.now() - (HISTORY - n) * EVERY_MS,
      })),
    ),
  );
  let sent = 0;
  /** Each run goes on from its history, and from a step of its own, so that they do not all run their tests at once. */
  function eventAt(turn: number) {
    const agent = turn % size;
    return hookEventOf(keyOf(agent), HISTORY + 2 * (agent % 5) + Math.floor(turn / size), textOf(agent));
  }

  /** The next event of the next agent. */
  async function sendNext(): Promise<void> {
    const body = JSON.stringify([eventAt(sent++)]);
    const { rejected } = JSON.parse(await succeed(`${rig.server.url}/api/v1/events`, AS_HOOK, body));
    if (rejected.length > 0) throw new Error(`An event was rejected: ${rejected[0].error}`);
  }

  return {
    keys,
    sent: () => sent,
    async oneAtATime(seconds: number): Promise<void> {
      for (const end = performance.now() + seconds * 1000; performance.now() < end; ) await sendNext();
    },
    /** Each agent sends an event every 2 s. Gives the time of each, from when it was due until it was acknowledged. */
    work: (seconds: number) =>
      onSchedule(seconds, EVERY_MS / size, (dueAt) => sendNext().then(() => performance.now() - dueAt)),
    /** Throws unless every event that was sent can be read. */
    async checkStored(): Promise<void> {
      const missing = new Set(
        Array.from({ length: sent }, (_, turn) => eventAt(turn)).map(({ run, id }) => `${run} ${id}`),
      );
      await sendAll(keys, async (key) => {
        const [run] = (await rig.agent(`runs?key=${key}`)).items;
        for (let cursor = ""; ; ) {
          const { items, next } = await rig.owner(`runs/${run.id}/events?limit=1000${cursor}`);
          for (const { id } of items) missing.delete(`${key} ${id}`);
          if (!next) return;
          cursor = `&cursor=${encodeURIComponent(next)}`;
        }
      });
      if (missing.size > 0)
        throw new Error(`${missing.size} of ${sent} events were not stored: ${[...missing][0]}, for one.`);
    },
  };
}

export type Fleet = Awaited<ReturnType<typeof startFleet>>;
