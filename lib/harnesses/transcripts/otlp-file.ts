import { isTracesDocument, recordsOf } from "@/lib/harnesses/otlp/document";
import { keepFirstFacts } from "@/lib/harnesses/otlp/first-facts";
import { type ReadSpan, readMeaning } from "@/lib/harnesses/otlp/read-meaning";
import { readSpan } from "@/lib/harnesses/otlp/span";
import { tellTrace } from "@/lib/harnesses/otlp/tell-trace";
import { newTraceMemory } from "@/lib/harnesses/otlp/trace-memory";
import type { JsonObject } from "@/lib/protocol/json";
import type { Format } from "./format";
import { Recent } from "./recent";

const spansIn = (record: JsonObject) => recordsOf(record, "traces").map(({ raw, origin }) => readSpan(raw, origin));

/**
 * A trace must be translated whole, and a collector spreads it over many lines. The survey counts each trace's
 * spans, so that only traces that are still incomplete stay in memory.
 */
export const otlpFile: Format = {
  name: "OTLP JSON",
  recognises: isTracesDocument,
  open(story) {
    const sizes = new Map<string, number>();
    const held = new Map<string, ReadSpan[]>();
    const facts = new Recent<JsonObject>();

    function tell(trace: string, spans: ReadSpan[]): void {
      const { events } = tellTrace(newTraceMemory(trace), spans, true);
      held.delete(trace);
      sizes.delete(trace);
      keepFirstFacts(events, (run) => facts.get(run));
      for (const event of events.sort((a, b) => a.at - b.at || (a.seq ?? 0) - (b.seq ?? 0))) {
        if (event.type === "run.started") facts.set(event.run, { ...event, ...facts.get(event.run) });
        // These count by source. Under the same id, a copy that an exporter sends later would be dropped as a repeat.
        const counts = event.type === "usage" || event.type === "tool.finished";
        story.pass(counts ? { ...event, id: `${event.id}:import` } : event);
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
            story.notes.add(`some spans were left out. ${span.error.replace(/\.$/, "")}`);
            continue;
          }
          const spans = held.get(span.trace) ?? [];
          spans.push(readMeaning(span));
          held.set(span.trace, spans);
          if (spans.length === sizes.get(span.trace)) tell(span.trace, spans);
        }
      },
      // These were added to the file after the survey.
      end() {
        for (const [trace, spans] of held) tell(trace, spans);
      },
    };
  },
};
