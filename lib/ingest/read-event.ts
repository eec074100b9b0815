import { randomUUID } from "node:crypto";
import type { z } from "zod";
import type { EventEntry } from "@/lib/diagnosis/log";
import { type AnyEvent, anyEvent, knownEvent } from "@/lib/protocol/events";
import {
  cleanText,
  explainIssues,
  isDeeperThan,
  isObject,
  type JsonObject,
  mapTexts,
  setField,
} from "@/lib/protocol/json";
import { LIMITS } from "@/lib/protocol/limits";
import { readMoment } from "@/lib/protocol/moment";
import { respell } from "@/lib/protocol/respell";
import { maskSecrets } from "@/lib/protocol/secrets";
import { clip, indented } from "@/lib/protocol/text";
import { cutJson, cutText } from "./cut-text";

const MAX_AHEAD_MS = 5 * 60_000;
/** About the finest step that a date in milliseconds can hold. */
const TICK_MS = 0.0005;

const SCHEMAS = new Map<unknown, z.ZodType>(knownEvent.options.map((schema) => [schema.shape.type.value, schema]));

/** These tie events together. Masking them could merge two runs or two calls. */
const IDENTIFIERS = new Set(["run", "type", "id", "call", "of", "parent"]);

export const TOO_DEEP = `The event is nested more than ${LIMITS.nesting} levels deep.`;

export type EventDraft = Omit<EventEntry, "n">;
export type Reading = { draft: EventDraft; warnings: string[] } | { error: string };

const unmasked = (text: string) => cutText(cleanText(text));
const sanitize = (text: string, field: string) => cutText(maskSecrets(cleanText(text), field));

function sanitizeEvent(event: JsonObject): JsonObject {
  const copy: JsonObject = {};
  for (const key of Object.keys(event)) {
    const safe = mapTexts(event[key], IDENTIFIERS.has(key) ? unmasked : sanitize, key);
    setField(copy, sanitize(key, ""), key === "input" || key === "output" ? cutJson(safe) : safe);
  }
  return copy;
}

/** Harnesses number their events and calls as often as they name them. */
function withTextIds(event: JsonObject): JsonObject {
  for (const field of ["run", "id", "call"])
    if (Number.isSafeInteger(event[field])) event[field] = String(event[field]);
  return event;
}

/** A check's output may be any JSON and its level a number. Refusing a failed verdict for that would leave a run green. */
function writeVerdictAsText(event: JsonObject): void {
  if (typeof event.level === "number") event.level = String(event.level);
  for (const check of [event.checks, event.failures].flat()) {
    if (!isObject(check) || check.output === undefined || typeof check.output === "string") continue;
    check.output = indented(check.output, 2);
  }
}

/** Checks one event and makes it safe to store. `index` is its place in the body. */
export function readEvent(value: unknown, receivedAt: number, index: number): Reading {
  if (!isObject(value)) return { error: "An event must be a JSON object with `run` and `type`." };
  if (isDeeperThan(value, LIMITS.nesting)) return { error: TOO_DEEP };
  const known = SCHEMAS.get(value.type);
  const spelled = withTextIds(respell(value, known ?? anyEvent) as JsonObject);
  if (spelled.type === "verdict") writeVerdictAsText(spelled);
  const checked = (known ?? anyEvent).safeParse(spelled, { reportInput: true });
  if (!checked.success) return { error: explainIssues(checked.error) };

  const body = sanitizeEvent(spelled) as AnyEvent;
  const warnings: string[] = [];
  if (!known && !body.type.startsWith("x_")) {
    warnings.push(
      `The type "${body.type}" is unknown: it is stored and shown, and changes nothing else. Start your own types with x_.`,
    );
  } else if (!known)
    warnings.push(`The type "${body.type}" is your own: it is stored and shown, and changes nothing else.`);

  const given = body.at === undefined ? undefined : readMoment(body.at);
  if (given === null) {
    return {
      error: `\`at\`: ${clip(JSON.stringify(body.at), 60)} is not an ISO 8601 date, or Unix seconds or milliseconds.`,
    };
  }
  if (given && !given.zoned)
    warnings.push("An `at` has no offset and was read as UTC. Add Z or an offset such as +02:00.");
  const ahead = given !== undefined && given.at > receivedAt + MAX_AHEAD_MS;
  if (ahead)
    warnings.push("An `at` is over 5 minutes ahead, so the time of arrival was used. Check the sender's clock.");
  // The ticks keep undated events of different runs, such as a child's edit and its parent's verdict, in order.
  const at = given && !ahead ? given.at : receivedAt + (body.seq === undefined ? index * TICK_MS : 0);

  const id = body.id ?? randomUUID();
  return { draft: { origin: "event", id, at, seq: body.seq ?? 0, receivedAt, superseded: false, body }, warnings };
}
