import { recordsOf } from "./document";
import { keepFirstFacts } from "./first-facts";
import { type ReadSpan, readMeaning } from "./read-meaning";
import { readSpan } from "./span";
import { tellTrace } from "./tell-trace";
import type { TraceEvent } from "./trace-event";
import { newTraceMemory } from "./trace-memory";

export { isTracesDocument } from "./document";

export interface Translation {
  /** Oldest first, with `source: "otlp"` and the ids that the same spans get at /v1/traces. */
  events: TraceEvent[];
  /** Why each span that could not be read was left out. */
  rejected: string[];
}

/** Translates whole traces: a parsed OTLP/JSON document, Tempo's `batches`, or an array of either. */
export function translateTraces(document: unknown): Translation {
  const traces = new Map<string, ReadSpan[]>();
  const rejected: string[] = [];
  for (const { raw, origin } of recordsOf(document, "traces")) {
    const span = readSpan(raw, origin);
    if ("trace" in span) {
      const spans = traces.get(span.trace) ?? [];
      spans.push(readMeaning(span));
      traces.set(span.trace, spans);
    } else rejected.push(span.error);
  }
  const events = [...traces].flatMap(([trace, spans]) => tellTrace(newTraceMemory(trace), spans, true).events);
  keepFirstFacts(events, () => undefined);
  return { events: events.sort((a, b) => a.at - b.at || (a.seq ?? 0) - (b.seq ?? 0)), rejected };
}
