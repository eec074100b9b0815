import { improveKey, type MovedSpan, placeSpans } from "./choose-run";
import { markAncestors, retractUsage } from "./count-once";
import type { InterpretedSpan } from "./interpret-span";
import { fitName, idPrefixOf } from "./names";
import { spanEvents } from "./span-events";
import { isAgentWork, recordFacts, startEvents } from "./start-events";
import type { TraceEvent, UnstampedEvent } from "./trace-event";
import { ancestorsOf, forgetOldest, spanIn, type TraceMemory } from "./trace-memory";

export interface TraceUpdate {
  events: TraceEvent[];
  /** The span that each event came from. Those that open the run have none. */
  spanOf: Map<TraceEvent, string>;
  /** Keys of runs whose events from this trace now belong in `memory.run`. */
  leftRuns: string[];
  /** To be moved after those. */
  movedSpans: MovedSpan[];
}

/** Records the span's parent and kind. False if the span was seen before. */
function remember(memory: TraceMemory, { span, kind, node }: InterpretedSpan): boolean {
  const remembered = spanIn(memory, span.id);
  if (remembered.seen) return false;
  if (span.parent) spanIn(memory, span.parent);
  const ownNode = kind === "node" && node && !span.isLog ? fitName(node) : undefined;
  Object.assign(remembered, { seen: true, parent: span.parent, kind, node: ownNode });
  return true;
}

function nodeAbove(memory: TraceMemory, id: string): string | undefined {
  for (const above of ancestorsOf(memory, spanIn(memory, id))) if (above.node) return above.node;
  return undefined;
}

/** In place, since copying objects of many shapes is slow. */
const stamp = (event: UnstampedEvent, idPrefix: string, run: string): TraceEvent =>
  Object.assign(event, { run, id: idPrefix + event.id, source: "otlp" as const });

/**
 * Turns some spans of one trace into events, and updates its memory in place. `isWhole` says that no more will come,
 * as in a file. Whatever the order and batching of the spans, each token ends up counted once.
 */
export function translateSpans(memory: TraceMemory, spans: InterpretedSpan[], isWhole = false): TraceUpdate {
  const outerFirst = spans.toSorted((a, b) => a.span.start - b.span.start || b.span.end - a.span.end);
  const first = outerFirst[0]?.span;
  const spanOf = new Map<TraceEvent, string>();
  if (!first) return { events: [], spanOf, leftRuns: [], movedSpans: [] };
  const leftRuns = improveKey(memory, outerFirst);
  const fresh = outerFirst.filter((read) => remember(memory, read));
  const movedSpans = placeSpans(memory, fresh);
  for (const read of fresh) {
    markAncestors(memory, read);
    if (!memory.told.started) recordFacts(memory, read);
  }

  const idPrefix = idPrefixOf(first.trace);
  const ofSpan = (id: string, unstamped: UnstampedEvent) => {
    const event = stamp(unstamped, `${idPrefix}${id}:`, memory.spans[id]?.run || memory.run);
    spanOf.set(event, id);
    return event;
  };
  const events = spans
    .toSorted((a, b) => a.span.end - b.span.end || b.span.start - a.span.start)
    .flatMap((read) => {
      const { id } = read.span;
      const node = read.node ? fitName(read.node) : nodeAbove(memory, id);
      const own = spanEvents(memory, read);
      if (own.length > 0) spanIn(memory, id).told = true;
      if (node) for (const event of own) event.node ??= node;
      return own.map((event) => ofSpan(id, event));
    })
    .concat(retractUsage(memory).map(({ id, event }) => ofSpan(id, event)));
  forgetOldest(memory);
  if (events.length === 0 && !memory.told.opened && !isAgentWork(memory, spans))
    return { events, spanOf, leftRuns, movedSpans };

  // A call to another service is an entry too, so the span must have begun before the agent's work did.
  const began = Math.min(...Object.values(memory.about).map((fact) => fact?.at ?? Number.POSITIVE_INFINITY));
  const outermost = isWhole
    ? first
    : outerFirst.find(({ span }) => span.isEntry && (!span.parent || span.start <= began))?.span;
  // A subagent's own conversation may have named the trace first.
  const run = (outermost && memory.spans[outermost.id]?.run) || memory.run;
  const start = startEvents(memory, first, outermost).map((event) => stamp(event, idPrefix, run));
  return { events: [...start, ...events], spanOf, leftRuns, movedSpans };
}
