import { groupBy } from "@/lib/values/group-by";
import { recordsOf } from "./decode/document";
import { readSpan } from "./decode/span";
import { keepFirstFacts } from "./first-facts";
import { type InterpretedSpan, interpretSpan } from "./interpret-span";
import type { TraceEvent } from "./trace-event";
import { newTraceMemory } from "./trace-memory";
import { translateSpans } from "./translate-spans";

export interface Translation {
  /** Oldest first, with `source: "otlp"` and the ids that the same spans get at /v1/traces. */
  events: TraceEvent[];
  /** Why each span that could not be read was left out. */
  rejected: string[];
}

/** For tests. Translates whole traces: a parsed OTLP/JSON document, Tempo's `batches`, or an array of either. */
export function translateTraces(document: unknown): Translation {
  const read: InterpretedSpan[] = [];
  const rejected: string[] = [];
  for (const { raw, origin } of recordsOf(document, "traces")) {
    const span = readSpan(raw, origin);
    if ("trace" in span) read.push(interpretSpan(span));
    else rejected.push(span.error);
  }
  const traces = groupBy(read, ({ span }) => span.trace);
  const events = [...traces].flatMap(([trace, spans]) => translateSpans(newTraceMemory(trace), spans, true).events);
  keepFirstFacts(events, () => undefined);
  return { events: events.sort((a, b) => a.at - b.at || (a.seq ?? 0) - (b.seq ?? 0)), rejected };
}
