import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type postgres from "postgres";
import { MESSAGES_LOST } from "./database";

export const CHANNEL = "loopwatch";

const PATIENCE_MS = 4000;
const RETEST_MS = 15_000;
/** Behind a pooler each try leaves a LISTEN on one of its connections. */
const HOPELESS_RETEST_MS = 10 * 60_000;

interface Wiring {
  /** A new client, for listening alone. */
  connect(): postgres.Sql;
  /** Notifies through another connection, as another server would. */
  send(message: string): Promise<unknown>;
  onMessage(message: string): void;
  onDeaf(): void;
}

/**
 * Listens, and keeps proving that it does by notifying itself: behind a pooler in transaction mode, or on a
 * connection that is half open, LISTEN succeeds and nothing ever arrives.
 */
export function startListener({ connect, send, onMessage, onDeaf }: Wiring) {
  const stopping = new AbortController();
  const pause = (ms: number) => sleep(ms, undefined, { ref: false, signal: stopping.signal }).catch(() => {});
  let client: postgres.Sql | undefined;
  let onProbe = (_probe: string) => {};
  let [hears, hasHeard, misses] = [false, false, 0];

  async function selfTest(): Promise<"heard" | "missed" | "no database"> {
    const probe = `probe:${randomUUID()}`;
    let outcome: "missed" | "no database" = "no database";
    const echo = async () => {
      if (!client) {
        client = connect();
        await client.listen(
          CHANNEL,
          (message) => (message.startsWith("probe:") ? onProbe : onMessage)(message),
          () => hasHeard && onMessage(MESSAGES_LOST),
        );
      }
      const heard = new Promise<"heard">((resolve) => {
        onProbe = (message) => message === probe && resolve("heard");
      });
      await send(probe);
      outcome = "missed";
      return heard;
    };
    return Promise.race([echo().catch(() => outcome), pause(PATIENCE_MS).then(() => outcome)]);
  }

  async function drop(): Promise<void> {
    const dropped = client;
    client = undefined;
    await dropped?.end({ timeout: 0 }).catch(() => {});
  }

  // One miss may be a stall or a reconnection.
  const isHopeless = () => !hasHeard && misses >= 2;

  async function keepTesting(): Promise<void> {
    while (!stopping.signal.aborted) {
      const outcome = await selfTest();
      hears = outcome === "heard";
      if (hears) [hasHeard, misses] = [true, 0];
      else await drop();
      if (outcome === "missed" && ++misses === 2 && !stopping.signal.aborted) onDeaf();
      await pause(hears ? RETEST_MS : isHopeless() ? HOPELESS_RETEST_MS : 500);
    }
  }

  void keepTesting();
  return {
    hears: () => hears,
    /** It has never worked here, so notifying others would be wasted too. */
    isHopeless,
    async stop() {
      stopping.abort();
      await drop();
    },
  };
}
