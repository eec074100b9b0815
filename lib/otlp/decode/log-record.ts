import { createHash } from "node:crypto";
import { isObject, type JsonObject } from "@/lib/values/json";
import { text, textOf } from "./attributes";
import { type Origin, readAttributes, readId, readTime, readValue, type Span } from "./span";

/** A log record as a span, so that the same vocabularies read it and its tokens count once with its span's. */
export function readLogRecord(raw: JsonObject, origin: Origin, now: number): Span {
  const body = readValue(raw.body);
  const attributes = new Map([...(isObject(body) ? Object.entries(body) : []), ...readAttributes(raw.attributes)]);
  const name = textOf(raw.eventName) ?? text(attributes, "event.name") ?? textOf(body) ?? "";
  const given = readTime(raw.timeUnixNano) ?? readTime(raw.observedTimeUnixNano);
  const parent = readId(raw.spanId, 8);
  // A record has no id of its own, and one that is sent again must get the same.
  const id = createHash("sha256")
    .update(JSON.stringify([parent, given, name, [...attributes]]))
    .digest("hex")
    .slice(0, 16);
  const at = given ?? now;
  return {
    trace: readId(raw.traceId, 16) ?? "",
    id,
    parent,
    name,
    isLog: true,
    isEntry: false,
    start: at,
    end: at,
    error: undefined,
    attributes,
    events: [{ name, at, attributes }],
    ...origin,
  };
}
