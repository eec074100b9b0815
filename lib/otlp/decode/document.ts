import { isObject, type JsonObject, objectsIn } from "@/lib/values/json";
import { textOf } from "./attributes";
import { type Origin, readAttributes } from "./span";

export type Signal = "traces" | "logs";

/** A span or log record that has not been read yet. */
export interface RawRecord {
  raw: JsonObject;
  origin: Origin;
}

/** The three levels of a document. After the standard names come Tempo's and those of OTLP before 1.0. */
const LEVELS = {
  traces: [["resourceSpans", "batches"], ["scopeSpans", "instrumentationLibrarySpans"], ["spans"]],
  logs: [["resourceLogs"], ["scopeLogs", "instrumentationLibraryLogs"], ["logRecords"]],
} as const;

/** What a document starts with when it went to the wrong path, or kept protobuf's own spelling. */
const LISTS = ["resourceSpans", "batches", "resourceLogs", "resourceMetrics", "resource_spans", "resource_logs"];

const under = (parent: JsonObject, names: readonly string[]) => names.flatMap((name) => objectsIn(parent[name]));

/** Tempo's newer API wraps the document in `trace`. */
const documentsOf = (value: unknown) =>
  objectsIn([value].flat()).map((document) => (isObject(document.trace) ? document.trace : document));

export function isTracesDocument(value: unknown): boolean {
  return documentsOf(value).some((document) => LEVELS.traces[0].some((name) => Array.isArray(document[name])));
}

/** Whether this can be an export of the signal. One with no data is, and unknown fields do not matter. */
export function isDocument(value: unknown, signal: Signal): boolean {
  if (!isObject(value)) return Array.isArray(value) && value.every(isObject);
  const own: readonly string[] = LEVELS[signal][0];
  return LISTS.every((name) => (value[name] ?? null) === null || (own.includes(name) && Array.isArray(value[name])));
}

/** The records of one document, or of an array of them. */
export function recordsOf(value: unknown, signal: Signal): RawRecord[] {
  const [resources, scopes, records] = LEVELS[signal];
  return documentsOf(value)
    .flatMap((document) => under(document, resources))
    .flatMap((group) => {
      const resource = readAttributes(isObject(group.resource) ? group.resource.attributes : null);
      return under(group, scopes).flatMap((scoped) => {
        const scope = scoped.scope ?? scoped.instrumentationLibrary;
        const origin = { resource, scope: (isObject(scope) && textOf(scope.name)) || "" };
        return under(scoped, records).map((raw) => ({ raw, origin }));
      });
    });
}
