import { LIMITS } from "@/lib/protocol/limits";
import { asArray, asObject, isObject, type JsonObject, objectsIn } from "@/lib/values/json";
import { type Attributes, textOf } from "./attributes";

/** Something that happened during a span. `at` is in Unix milliseconds. */
export interface SpanEvent {
  name: string;
  at: number | undefined;
  attributes: Attributes;
}

/** A span, the same from protobuf, OTLP/JSON and the JSON that trace stores export. */
export interface Span {
  /** Empty for a log record that was written outside any trace. */
  trace: string;
  id: string;
  parent: string | undefined;
  name: string;
  /** A log record, read as a span of no length under the one that was open. */
  isLog: boolean;
  /** Where the trace entered this program: nothing above it will come from here. */
  isEntry: boolean;
  start: number;
  end: number;
  /** The status message, possibly empty, of a span that failed. */
  error: string | undefined;
  attributes: Attributes;
  events: SpanEvent[];
  scope: string;
  resource: Attributes;
}

export type Origin = Pick<Span, "scope" | "resource">;

const ENTRY_KINDS = new Set<unknown>([2, 5, "SPAN_KIND_SERVER", "SPAN_KIND_CONSUMER"]);
/** SDKs keep 128 unless told otherwise. */
const MAX_EVENTS = 1000;
const PARENT_IS_REMOTE = 0x200;
const YEAR_10000 = 253_402_300_800_000;

const bufferOf = (bytes: Uint8Array) =>
  Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

/** A 64-bit integer: a number, decimal text, or the two halves that protobufjs gives. */
function wideNumber(value: unknown): number {
  if (typeof value === "number" || typeof value === "string") return Number(value);
  if (!isObject(value) || typeof value.high !== "number" || typeof value.low !== "number") return Number.NaN;
  return (value.unsigned ? value.high >>> 0 : value.high) * 2 ** 32 + (value.low >>> 0);
}

export function readTime(nanoseconds: unknown): number | undefined {
  const at = Math.round(wideNumber(nanoseconds) / 1000) / 1000;
  return at > 0 && at < YEAR_10000 ? at : undefined;
}

/** An id as lower-case hex. Generic protobuf-to-JSON tools write base64. All zeros means none. */
export function readId(value: unknown, bytes: number): string | undefined {
  if (value instanceof Uint8Array)
    return value.length === bytes && value.some(Boolean) ? bufferOf(value).toString("hex") : undefined;
  if (typeof value !== "string" || value.length > 2 * bytes) return undefined;
  const hex = value.endsWith("=") ? Buffer.from(value, "base64").toString("hex") : value.toLowerCase();
  return hex.length === 2 * bytes && /^[0-9a-f]+$/.test(hex) && /[^0]/.test(hex) ? hex : undefined;
}

/** An OTLP `AnyValue` as plain JSON. It stops just past the nesting limit, so that ingest rejects what holds it. */
export function readValue(value: unknown, depth = 0): unknown {
  if (!isObject(value) || depth > LIMITS.nesting) return null;
  // Own keys only: a decoded message inherits a default for every field.
  for (const kind of Object.keys(value)) {
    const inner = value[kind];
    if (inner === null) continue;
    if (kind === "stringValue" || kind === "boolValue") return typeof inner === "object" ? null : inner;
    if (kind === "intValue" || kind === "doubleValue") return wideNumber(inner);
    if (kind === "bytesValue") return inner instanceof Uint8Array ? bufferOf(inner).toString("base64") : textOf(inner);
    const values = isObject(inner) ? inner.values : undefined;
    if (kind === "arrayValue") return asArray(values).map((item) => readValue(item, depth + 1));
    if (kind === "kvlistValue") return Object.fromEntries(readAttributes(values, depth + 1));
  }
  return null;
}

export function readAttributes(list: unknown, depth = 0): Map<string, unknown> {
  const attributes = new Map<string, unknown>();
  for (const pair of asArray(list)) {
    if (isObject(pair) && typeof pair.key === "string") attributes.set(pair.key, readValue(pair.value, depth));
  }
  return attributes;
}

export function readSpan(raw: JsonObject, origin: Origin): Span | { error: string } {
  const [trace, id] = [readId(raw.traceId, 16), readId(raw.spanId, 8)];
  if (!trace || !id) return { error: "A span needs a `traceId` of 32 hex digits and a `spanId` of 16, not all zero." };
  const end = readTime(raw.endTimeUnixNano) ?? readTime(raw.startTimeUnixNano);
  if (!end) return { error: "A span needs `startTimeUnixNano` or `endTimeUnixNano`, in Unix nanoseconds." };
  const parent = readId(raw.parentSpanId, 8);
  const status = asObject(raw.status);
  const remote = typeof raw.flags === "number" && (raw.flags & PARENT_IS_REMOTE) !== 0;
  return {
    trace,
    id,
    parent: parent === id ? undefined : parent,
    name: textOf(raw.name) ?? "",
    isLog: false,
    isEntry: !parent || remote || ENTRY_KINDS.has(raw.kind),
    start: Math.min(readTime(raw.startTimeUnixNano) ?? end, end),
    end,
    error: status.code === 2 || status.code === "STATUS_CODE_ERROR" ? (textOf(status.message) ?? "") : undefined,
    attributes: readAttributes(raw.attributes),
    events: objectsIn(raw.events)
      .slice(-MAX_EVENTS)
      .map((event) => ({
        name: textOf(event.name) ?? "",
        at: readTime(event.timeUnixNano),
        attributes: readAttributes(event.attributes),
      })),
    ...origin,
  };
}
