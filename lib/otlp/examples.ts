import { randomBytes } from "node:crypto";

// Builders of OTLP/JSON, for tests.

type Values = Record<string, unknown>;

export interface ExampleSpan {
  /** Small numbers stand for span ids. */
  id: number;
  parent?: number;
  name?: string;
  /** Seconds after `BEGAN`. */
  from?: number;
  to?: number;
  attributes?: Values;
  error?: string;
  events?: { name: string; attributes: Values }[];
}

const BEGAN = Date.UTC(2026, 0, 1);
export const newTraceId = () => randomBytes(16).toString("hex");
export const spanId = (id: number) => id.toString(16).padStart(16, "0");
export const nanos = (seconds: number) => `${BEGAN + Math.round(seconds * 1000)}000000`;

function anyValue(value: unknown): object {
  if (typeof value === "number") return Number.isInteger(value) ? { intValue: `${value}` } : { doubleValue: value };
  if (typeof value === "boolean") return { boolValue: value };
  if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValue) } };
  if (typeof value === "object" && value) return { kvlistValue: { values: keyValues(value) } };
  return { stringValue: value };
}

export const keyValues = (values: object = {}): object[] =>
  Object.entries(values).flatMap(([key, value]) => (value === undefined ? [] : [{ key, value: anyValue(value) }]));

export function tracesOf(traceId: string, spans: ExampleSpan[], origin: { scope?: string; resource?: Values } = {}) {
  const written = spans.map(({ id, parent, name = "span", from = id, to = from + 0.5, attributes, error, events }) => ({
    traceId,
    spanId: spanId(id),
    parentSpanId: parent && spanId(parent),
    name,
    startTimeUnixNano: nanos(from),
    endTimeUnixNano: nanos(to),
    attributes: keyValues(attributes),
    status: error === undefined ? {} : { code: 2, message: error },
    events: events?.map((event) => ({ ...event, timeUnixNano: nanos(to), attributes: keyValues(event.attributes) })),
  }));
  const scopeSpans = [{ scope: { name: origin.scope }, spans: written }];
  return { resourceSpans: [{ resource: { attributes: keyValues(origin.resource) }, scopeSpans }] };
}

export const tokens = (input: number, output = 0) => ({
  "gen_ai.usage.input_tokens": input,
  "gen_ai.usage.output_tokens": output,
});

export const chat = (id: number, parent: number | undefined, attributes: Values): ExampleSpan => ({
  id,
  parent,
  attributes: { "gen_ai.operation.name": "chat", "gen_ai.request.model": "small-1", ...attributes },
});

export const tool = (id: number, parent: number | undefined, attributes: Values = {}): ExampleSpan => ({
  id,
  parent,
  attributes: { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "search", ...attributes },
});

/** A root span that lasts from before its children to after them. */
export const agent = (attributes: Values = {}): ExampleSpan => ({
  id: 1,
  from: 0,
  to: 1000,
  attributes: { "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "planner", ...attributes },
});
