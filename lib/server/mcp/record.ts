import type { Directive } from "@/lib/protocol/directives";
import type { IngestReply } from "@/lib/protocol/events";
import type { RunDetails, RunEvent } from "@/lib/sdk/event";
import type { Agent } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { ingestEvents } from "@/lib/server/ingest/ingest-events";
import { HttpError } from "@/lib/server/platform/problem";
import { listRuns } from "@/lib/server/runs/list";

/** An MCP agent sends no heartbeats, so its runs must never get the finding `silent`. */
const NEVER_SILENT_SECONDS = 31_536_000;

const INSTRUCTIONS = {
  steer: "A person has this message for you. Take it into account.",
  stop: "A person has stopped this run. Take no further step.",
};

export async function record(ctx: Context<Agent>, run: string, events: RunEvent[]): Promise<IngestReply> {
  const items = events.map((event) => ({ value: { ...event, run } }));
  const result = await ingestEvents(ctx, items);
  const [bad] = result.rejected;
  if (bad) throw new HttpError(422, "invalid_events", bad.error);
  return result;
}

export async function findRun(ctx: Context<Agent>, key: string) {
  return (await listRuns(ctx, { key, limit: 1 })).items[0];
}

/** Starts the run if it is new. False for one that a harness reports, which keeps its own clock and directives. */
export async function ensureRun(ctx: Context<Agent>, key: string, details: RunDetails = {}): Promise<boolean> {
  const known = await findRun(ctx, key);
  if (known) return known.harness === "mcp";
  const start = { id: "mcp-start", harness: "mcp", quietSeconds: NEVER_SILENT_SECONDS, ...details };
  await record(ctx, key, [{ type: "run.started", ...start }]);
  return true;
}

/** Confirms the directives that go into a reply, and declines those that a tool's reply cannot carry out. */
export async function handOver(ctx: Context<Agent>, run: string, queued: Directive[]) {
  if (queued.length === 0) return undefined;
  const note = "An agent that only calls MCP tools cannot be held. Steer or stop it instead.";
  const receipts = queued.map(({ id, kind }): RunEvent => {
    return {
      type: "receipt",
      id: `receipt-${id}`,
      of: id,
      ...(kind in INSTRUCTIONS ? {} : { applied: false, unsupported: true, note }),
    };
  });
  await record(ctx, run, receipts);
  return queued.flatMap(({ kind, text, by }) =>
    kind === "steer" || kind === "stop" ? [{ kind, text, by, instruction: INSTRUCTIONS[kind] }] : [],
  );
}
