import { setMaxListeners } from "node:events";
import { type Connection, Loopwatch, LoopwatchError } from "@/lib/sdk";
import { withTimeout } from "@/lib/sdk/retry";
import { DemoAgent } from "./agent/demo-agent";
import { failed } from "./scenes/finished";
import { paused } from "./scenes/paused";
import { readyForReview, skippedTest } from "./scenes/review";
import { stuck } from "./scenes/stuck";
import { commandApproval, diffApproval, question } from "./scenes/waiting";
import { converging, idle, subagent, withoutChecks } from "./scenes/working";

export interface DemoOptions extends Connection {
  signal?: AbortSignal;
  log?: (line: string) => void;
  /** How many times faster than life the agents work. */
  speed?: number;
}

export const DEMO_MINUTES = 30;

const SCENES = [
  commandApproval,
  diffApproval,
  question,
  stuck,
  converging,
  subagent,
  withoutChecks,
  idle,
  paused,
  readyForReview,
  skippedTest,
  failed,
];

/** Plays the demo's agents until they are done, the signal aborts, time is up, or their project is removed. */
export async function playDemo({ url, token, signal, log = () => {}, speed = 1 }: DemoOptions): Promise<void> {
  const over = new AbortController();
  // Removing the project takes its token with it, so a refusal is how the agents learn of that.
  const client = new Loopwatch({
    url,
    token,
    spool: false,
    onNotice: ({ kind, message }) => (kind === "refused" ? over.abort() : log(message)),
  });
  const outer = signal ? AbortSignal.any([signal, over.signal]) : over.signal;
  const faults: unknown[] = [];
  await withTimeout(DEMO_MINUTES * 60_000, outer, async (limit) => {
    setMaxListeners(0, limit);
    const stage = { client, signal: limit, speed, log };
    const end = (error: unknown) => {
      if (!(error instanceof LoopwatchError && (error.status === 401 || error.status === 404))) faults.push(error);
      over.abort();
    };
    await Promise.all(SCENES.map((scene) => new DemoAgent(stage, scene).play().catch(end)));
  });
  // The demo keeps no spool, so a finish that is not sent now would leave its run open.
  await client.close({ timeoutMs: 60_000 });
  if (faults.length > 0) throw faults[0];
}
