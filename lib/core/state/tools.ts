import { createHash } from "node:crypto";
import type { EventRef } from "@/lib/core/log";
import { type CallFacts, callFacts, type EventOf, type Source } from "@/lib/protocol/events";
import { head } from "@/lib/text/format";
import { readShape } from "../steps/read-step";
import { bestSource } from "./usage";

const MAX_OPEN = 64;
const MAX_INPUTS = 16;
const MAX_CLOSED = 32;
const MAX_TEXT = 2000;
const MAX_INPUT = 8000;
/** A call that this many later ones have overtaken most likely lost its `tool.finished`. */
const OVERTAKEN = 10;

export interface OpenTool {
  /** Source and call id together. */
  key: string;
  source: Source;
  call: string;
  node?: string;
  tool: string;
  label: string;
  input?: unknown;
  facts?: CallFacts;
  since: EventRef;
  overtaken: number;
  /** The harness sends heartbeats while this call runs, so their absence means something. */
  beating: boolean;
}

/** Pairs each `tool.started` with its `tool.finished`, so that a call counts once. */
export interface ToolMemory {
  calls: Partial<Record<Source, number>>;
  open: OpenTool[];
  /** Calls that were counted and then dropped from `open`, to keep it bounded. */
  forgotten: number;
  closed: string[];
}

export const newToolMemory = (): ToolMemory => ({ calls: {}, open: [], forgotten: 0, closed: [] });

const keyOf = (event: { source?: Source; call?: string }) => `${event.source ?? "live"} ${event.call ?? ""}`;

function count(memory: ToolMemory, source: Source = "live"): void {
  memory.calls[source] = (memory.calls[source] ?? 0) + 1;
}

/** The digest keeps two long texts apart when only their ends differ. */
function shorten(text: string): string {
  if (text.length <= MAX_TEXT) return text;
  return `${head(text, MAX_TEXT)}\n${createHash("sha1").update(text).digest("hex")}`;
}

function shrink(input: unknown): unknown {
  const json = JSON.stringify(input, (_key, value) => (typeof value === "string" ? shorten(value) : value));
  if (json === undefined) return undefined;
  return json.length <= MAX_INPUT ? JSON.parse(json) : shorten(json);
}

/** The valid facts of a stored event, over those of the call's start. Only a finish has a status. */
export function factsOf(event: EventOf<"tool.started" | "tool.finished">, started?: CallFacts): CallFacts {
  const given = Object.entries(callFacts.parse(event)).filter(([, value]) => value !== undefined);
  const facts: CallFacts = { ...started, ...Object.fromEntries(given) };
  if (event.type === "tool.started") delete facts.status;
  return facts;
}

/** Gives the call's key, if it is new and sets out to edit. */
export function startTool(
  memory: ToolMemory,
  event: EventOf<"tool.started">,
  since: EventRef,
  node?: string,
): string | undefined {
  const key = keyOf(event);
  if (memory.closed.includes(key) || memory.open.some((open) => open.key === key)) return;
  count(memory, event.source);
  const { label, writes } = readShape(event.tool, event.input, factsOf(event));
  memory.open.push({
    key,
    source: event.source ?? "live",
    call: event.call,
    node,
    tool: event.tool,
    label,
    input: shrink(event.input),
    facts: factsOf(event),
    since,
    overtaken: 0,
    beating: false,
  });
  delete memory.open.at(-MAX_INPUTS - 1)?.input;
  delete memory.open.at(-MAX_INPUTS - 1)?.facts;
  if (memory.open.length > MAX_OPEN) {
    const dropped = memory.open.shift();
    if (dropped && dropped.overtaken < OVERTAKEN) memory.forgotten += 1;
  }
  return writes ? key : undefined;
}

/** Gives the call's start, if it was reported. */
export function finishTool(memory: ToolMemory, event: EventOf<"tool.finished">): OpenTool | undefined {
  const key = keyOf(event);
  const index = memory.open.findIndex((open) =>
    event.call ? open.key === key : open.source === (event.source ?? "live") && open.tool === event.tool,
  );
  if (event.call) memory.closed = [...memory.closed.slice(1 - MAX_CLOSED), key];

  const forgotten = index < 0 && event.call !== undefined && memory.forgotten > 0;
  if (forgotten) memory.forgotten -= 1;
  else for (const earlier of index < 0 ? memory.open : memory.open.slice(0, index)) earlier.overtaken += 1;
  if (index >= 0) return memory.open.splice(index, 1)[0];
  if (!forgotten) count(memory, event.source);
  return undefined;
}

/** The turn is over, so whatever is still open is not what the run waits for. */
export function abandonTools(memory: ToolMemory): void {
  for (const open of memory.open) open.overtaken = OVERTAKEN;
}

export function runningTools(memory: ToolMemory): OpenTool[] {
  return memory.open.filter((open) => open.overtaken < OVERTAKEN);
}

export function toolCallsOf(memory: ToolMemory): number {
  return memory.calls[bestSource(memory.calls) ?? "live"] ?? 0;
}
