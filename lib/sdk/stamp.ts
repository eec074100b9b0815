import { randomUUID } from "node:crypto";
import { LIMITS } from "../protocol/limits";
import { head, tail } from "../protocol/text";

/** The server cuts long texts itself, but only in a body that it accepts. */
const LARGEST_EVENT_BYTES = LIMITS.bodyBytes / 2;
const KEPT_CHARS = 10_000;

let lastAt = 0;
let seq = 0;

/** Fixes an event's identity and time, so that sending it late or twice changes nothing. */
export function stamp<T extends { id?: unknown; at?: unknown; seq?: unknown }>(event: T): T {
  const id = event.id ?? randomUUID();
  // A sender that dates its own events breaks their ties too, or leaves that to their order.
  if (event.at !== undefined && event.at !== null) return { ...event, id };
  // Holding the time through a small step back of the clock keeps the order.
  const now = Date.now();
  if (now > lastAt || lastAt - now > 60_000) lastAt = now;
  return { ...event, id, at: new Date(lastAt).toISOString(), seq: event.seq ?? seq++ };
}

/** One line of JSON, from whatever an agent's tools return: errors, big integers, cycles and huge texts included. */
export function serialize(event: object): string {
  const line = JSON.stringify(event, tolerant(false));
  return Buffer.byteLength(line) <= LARGEST_EVENT_BYTES ? line : JSON.stringify(event, tolerant(true));
}

function tolerant(cutTexts: boolean) {
  const ancestors: unknown[] = [];
  return function (this: unknown, _key: string, value: unknown): unknown {
    if (typeof value === "bigint") return value.toString();
    if (value instanceof Error) return value.stack ?? String(value);
    if (typeof value === "string") return cutTexts ? cut(value) : value;
    if (typeof value !== "object" || value === null) return value;
    ancestors.length = ancestors.lastIndexOf(this) + 1;
    if (ancestors.includes(value)) return "[circular]";
    ancestors.push(value);
    return value;
  };
}

function cut(text: string): string {
  const extra = text.length - 2 * KEPT_CHARS;
  return extra > 0 ? `${head(text, KEPT_CHARS)}\n[… ${extra} characters cut …]\n${tail(text, KEPT_CHARS)}` : text;
}
