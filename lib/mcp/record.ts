import type { Agent } from "@/lib/access/caller";
import { Refusal } from "@/lib/http/problem";
import { ingestEvents } from "@/lib/ingest/ingest-events";
import type { Directive } from "@/lib/protocol/directives";
import type { IngestReply } from "@/lib/protocol/events";
import { listRuns } from "@/lib/runs/list";
import type { RunDetails, RunEvent } from "@/lib/sdk/event";

/** An agent calls a tool when it sees fit and sends no heartbeats, so its silence shows nothing. */
const NEVER_SILENT_SECONDS = 31_536_000;

const INSTRUCTIONS = {
  steer: "A person has this message for you. Take it into account.",
  stop: "A person has stopped this run. Take no further step.",
};

export async function record(agent: Agent, run: string, events: RunEvent[]): Promise<IngestReply> {
  const items = events.map((event) => ({ value: { ...event, run } }));
  const result = await ingestEvents(agent, items);
  const [bad] = result.rejected;
  if (bad) throw new Refusal(422, "invalid_events", bad.error);
  return result;
}

export async function findRun(agent: Agent, key: string) {
  return (await listRuns(agent, { key, limit: 1 })).items[0];
}

/** Starts the run if it is new. False for one that a harness reports, which keeps its own clock and directives. */
export async function ensureRun(agent: Agent, key: string, details: RunDetails = {}): Promise<boolean> {
  const known = await findRun(agent, key);
  if (known) return known.harness === "mcp";
  const start = { id: "mcp-start", harness: "mcp", quietSeconds: NEVER_SILENT_SECONDS, ...details };
  await record(agent, key, [{ type: "run.started", ...start }]);
  return true;
}

/** Confirms the directives that go into a reply, and declines those that a tool's reply cannot carry out. */
export async function handOver(agent: Agent, run: string, queued: Directive[]) {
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
  await record(agent, run, receipts);
  return queued.flatMap(({ kind, text, by }) =>
    kind === "steer" || kind === "stop" ? [{ kind, text, by, instruction: INSTRUCTIONS[kind] }] : [],
  );
}
