import { randomUUID } from "node:crypto";
import { z } from "zod";
import { type InlineImage, takeImages } from "@/lib/core/attachments/inline-images";
import type { EventEntry } from "@/lib/core/log";
import { type AnyEvent, anyEvent, knownEvent } from "@/lib/protocol/events";
import { LIMITS } from "@/lib/protocol/limits";
import { MAX_AHEAD_MS } from "@/lib/protocol/sender-clock";
import { clip, indented } from "@/lib/text/format";
import { memoize } from "@/lib/text/memoize";
import { maskSecrets } from "@/lib/text/secrets";
import { parseTimestamp } from "@/lib/text/timestamp";
import { cleanText, isDeeperThan, isObject, type JsonObject, mapTexts, setField } from "@/lib/values/json";
import { maskJson } from "@/lib/values/mask-json";
import { normalizeFields } from "@/lib/values/normalize-fields";
import { explainIssues, PLAIN_ISSUES } from "@/lib/values/validation-error";
import type { ClockOffset } from "./clock-offset";
import { cutJson, cutText } from "./cut-text";

/** About the finest step that a date in milliseconds can hold. */
const TICK_MS = 0.0005;

const SCHEMAS = new Map<unknown, z.ZodType>(knownEvent.options.map((schema) => [schema.shape.type.value, schema]));

const compiledSchemaOf = memoize((type) => z.compile(SCHEMAS.get(type) ?? anyEvent));

/** These tie events together. Masking them could merge two runs or two calls. */
const IDENTIFIERS = new Set(["run", "type", "id", "call", "of", "parent"]);

export const TOO_DEEP = `The event is nested more than ${LIMITS.nesting} levels deep.`;

/** `images`: those that it had in base64, and now names as attachments. */
export type EventDraft = Omit<EventEntry, "n"> & { images?: InlineImage[] };
export type Reading = { draft: EventDraft; warnings: string[] } | { error: string };

const unmasked = (text: string) => cutText(cleanText(text));
const sanitize = (text: string, field: string) => cutText(maskSecrets(cleanText(text), field));

const sanitizeKey = memoize((key) => sanitize(key, ""));

function sanitizeEvent(event: JsonObject): JsonObject {
  const copy: JsonObject = {};
  for (const key of Object.keys(event)) {
    const safe = IDENTIFIERS.has(key) ? mapTexts(event[key], unmasked) : maskJson(event[key], sanitize, key);
    setField(copy, sanitizeKey(key), key === "input" || key === "output" ? cutJson(safe) : safe);
  }
  return copy;
}

/** Turns numeric ids into text, since many harnesses number their events and calls. */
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

/**
 * Checks one event and makes it safe to store. `index` is its place in the body, and `senderOffset` how far its
 * sender's clock is behind, if that is known.
 */
export function readEvent(
  value: unknown,
  receivedAt: number,
  index: number,
  senderOffset: ClockOffset | null = null,
): Reading {
  if (!isObject(value)) return { error: "An event must be a JSON object with `run` and `type`." };
  if (isDeeperThan(value, LIMITS.nesting)) return { error: TOO_DEEP };
  const known = SCHEMAS.get(value.type);
  const spelled = withTextIds(normalizeFields(value, known ?? anyEvent) as JsonObject);
  if (spelled.type === "verdict") writeVerdictAsText(spelled);
  if (!compiledSchemaOf(known ? String(value.type) : "").validate(spelled)) {
    const { error } = (known ?? anyEvent).safeParse(spelled, PLAIN_ISSUES);
    if (error) return { error: explainIssues(error) };
  }

  const { event, images } = takeImages(spelled);
  const body = sanitizeEvent(event) as AnyEvent;
  const warnings: string[] = [];
  if (!known && !body.type.startsWith("x_")) {
    warnings.push(
      `The type "${body.type}" is unknown: it is stored and shown, and changes nothing else. Start your own types with x_.`,
    );
  } else if (!known)
    warnings.push(`The type "${body.type}" is your own: it is stored and shown, and changes nothing else.`);

  const given = body.at === undefined ? undefined : parseTimestamp(body.at);
  if (given === null) {
    return {
      error: `\`at\`: ${clip(JSON.stringify(body.at), 60)} is not an ISO 8601 date, or Unix seconds or milliseconds.`,
    };
  }
  if (given && !given.zoned)
    warnings.push("An `at` has no offset and was read as UTC. Add Z or an offset such as +02:00.");
  // An import was dated by another clock, or long ago.
  const offset = body.source === "import" ? null : senderOffset;
  const corrected = given && Math.max(0, given.at + (offset?.correction ?? 0));
  const ahead = corrected !== undefined && corrected > receivedAt + MAX_AHEAD_MS;
  const dated = corrected !== undefined && !ahead;
  if (ahead)
    warnings.push("An `at` is over 5 minutes ahead, so the time of arrival was used. Check the sender's clock.");
  // The ticks keep undated events of different runs, such as a child's edit and its parent's verdict, in order.
  const at = dated ? corrected : receivedAt + (body.seq === undefined ? index * TICK_MS : 0);
  const clockOffset = dated && offset ? offset.measured : null;

  const id = body.id ?? randomUUID();
  const draft: EventDraft = {
    origin: "event",
    id,
    at,
    seq: body.seq ?? 0,
    receivedAt,
    clockOffset,
    superseded: false,
    body,
  };
  if (images.length > 0) draft.images = images;
  return { draft, warnings };
}
