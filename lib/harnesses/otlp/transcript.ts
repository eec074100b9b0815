import { isTracesDocument, recordsOf } from "@/lib/otlp/decode/document";
import { readSpan } from "@/lib/otlp/decode/span";
import { keepFirstFacts } from "@/lib/otlp/first-facts";
import { type InterpretedSpan, interpretSpan } from "@/lib/otlp/interpret-span";
import { newTraceMemory } from "@/lib/otlp/trace-memory";
import { translateSpans } from "@/lib/otlp/translate-spans";
import type { JsonObject } from "@/lib/values/json";
import { BoundedMap } from "../shared/transcripts/bounded-map";
import type { Format } from "../shared/transcripts/format";

const spansIn = (record: JsonObject) => recordsOf(record, "traces").map(({ raw, origin }) => readSpan(raw, origin));

/**
 * A trace must be translated whole, and a collector spreads it over many lines. The survey counts each trace's
 * spans, so that only traces that are still incomplete stay in memory.
 */
export const format: Format = {
  recognises: isTracesDocument,
  open(builder) {
    const sizes = new Map<string, number>();
    const held = new Map<string, InterpretedSpan[]>();
    const facts = new BoundedMap<JsonObject>();

    function translate(trace: string, spans: InterpretedSpan[]): void {
      const { events } = translateSpans(newTraceMemory(trace), spans, true);
      held.delete(trace);
      sizes.delete(trace);
      keepFirstFacts(events, (run) => facts.get(run));
      for (const event of events.sort((a, b) => a.at - b.at || (a.seq ?? 0) - (b.seq ?? 0))) {
        if (event.type === "run.started") facts.set(event.run, { ...event, ...facts.get(event.run) });
        // These count by source. Under the same id, a copy that an exporter sends later would be dropped as a repeat.
        const counts = event.type === "usage" || event.type === "tool.finished";
        builder.addEvent(counts ? { ...event, id: `${event.id}:import` } : event);
      }
    }

    return {
      survey(record) {
        for (const span of spansIn(record))
          if ("trace" in span) sizes.set(span.trace, (sizes.get(span.trace) ?? 0) + 1);
      },
      read(record) {
        for (const span of spansIn(record)) {
          if (!("trace" in span)) {
            builder.notes.add(`some spans were left out. ${span.error.replace(/\.$/, "")}`);
            continue;
          }
          const spans = held.get(span.trace) ?? [];
          spans.push(interpretSpan(span));
          held.set(span.trace, spans);
          if (spans.length === sizes.get(span.trace)) translate(span.trace, spans);
        }
      },
      // These were added to the file after the survey.
      end() {
        for (const [trace, spans] of held) translate(trace, spans);
      },
    };
  },
};
