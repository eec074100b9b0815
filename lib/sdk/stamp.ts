import { randomUUID } from "node:crypto";
import { LIMITS } from "../protocol/limits";
import { head, tail } from "../text/format";
import { maskSecrets } from "../text/secrets";
import { senderTime } from "./clock";

/** The server cuts long texts itself, but only in a body that it accepts. */
const MAX_EVENT_BYTES = LIMITS.bodyBytes / 2;
const KEPT_CHARS = 10_000;

let seq = 0;

/** Fixes an event's identity and time, so that sending it late or twice changes nothing. */
export function stamp<T extends { id?: unknown; at?: unknown; seq?: unknown }>(event: T): T {
  const id = event.id ?? randomUUID();
  // `seq` breaks ties of this process's clock, so an event that brings its own `at` is given none.
  if (event.at !== undefined && event.at !== null) return { ...event, id };
  return { ...event, id, at: new Date(senderTime()).toISOString(), seq: event.seq ?? seq++ };
}

/** One line of JSON, from whatever an agent's tools return: errors, big integers, cycles and huge texts included. */
export function serialize(event: object): string {
  const line = JSON.stringify(event, safeReplacer(false));
  return Buffer.byteLength(line) <= MAX_EVENT_BYTES ? line : JSON.stringify(event, safeReplacer(true));
}

function safeReplacer(cutTexts: boolean) {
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

/** Masked with a margin first, since the server would not recognise half a secret. */
function cut(text: string): string {
  const extra = text.length - 2 * KEPT_CHARS;
  if (extra <= 0) return text;
  const start = head(maskSecrets(head(text, 2 * KEPT_CHARS)), KEPT_CHARS);
  return `${start}\n[… ${extra} characters cut …]\n${tail(maskSecrets(tail(text, 2 * KEPT_CHARS)), KEPT_CHARS)}`;
}
