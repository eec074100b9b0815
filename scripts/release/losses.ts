import { asArray } from "@/lib/values/json";
import type { Surface } from "./surface";

type Fields = Record<string, unknown>;
/** Whether a part describes what a caller sends. Such a part may loosen, and a reply may only promise more. */
type Sent = boolean;

const PROSE = new Set(["description", "summary", "title", "examples"]);
const UPPER = new Set(["maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"]);
const LOWER = new Set(["minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"]);

const isFields = (value: unknown): value is Fields => typeof value === "object" && value !== null;

function lostBounds(was: Fields, now: Fields, at: string): string[] {
  return Object.entries(now)
    .filter(([key, bound]) => {
      if (typeof bound !== "number" || !(UPPER.has(key) || LOWER.has(key))) return false;
      const before = was[key];
      return typeof before !== "number" || (UPPER.has(key) ? bound < before : bound > before);
    })
    .map(([key]) => `${at}/${key} is tighter`);
}

function lostRequired(was: Fields, now: Fields, at: string, sent: Sent): string[] {
  if (now.required === true && was.required !== true) return [`${at} is now required`];
  const [these, within] = (sent ? [now, was] : [was, now]).map(({ required }) => asArray(required));
  const odd = (these ?? []).filter((name) => !within?.includes(name));
  return odd.map((name) => `${at}/${name} is ${sent ? "now required" : "no longer always there"}`);
}

function lostParameters(was: Fields, now: Fields, at: string): string[] {
  const known = asArray(was.parameters).map((parameter) => isFields(parameter) && parameter.name);
  return asArray(now.parameters)
    .filter(isFields)
    .filter(({ name, required }) => required && !known.includes(name))
    .map(({ name }) => `${at}/${name} is now required`);
}

function lostFields(was: Fields, now: Fields, at: string, sent: Sent): string[] {
  // Under `properties` the keys are the API's own names, and one may be `title` or `required`.
  const areNames = at.endsWith("/properties") && !at.endsWith("/properties/properties");
  const isJudgedApart = (key: string) => PROSE.has(key) || UPPER.has(key) || LOWER.has(key) || key === "required";
  const within = Object.entries(was)
    .filter(([key]) => areNames || !isJudgedApart(key))
    .flatMap(([key, value]) => lost(value, now[key], `${at}/${key}`, sent || /^(requestBody|parameters)$/.test(key)));
  if (areNames) return within;
  return [
    ...within,
    ...lostRequired(was, now, at, sent),
    ...lostParameters(was, now, at),
    ...(sent ? lostBounds(was, now, at) : []),
  ];
}

function lost(was: unknown, now: unknown, at: string, sent: Sent): string[] {
  if (now === undefined) return [`${at} is gone`];
  if (Array.isArray(was)) {
    return was.flatMap((one, index) => {
      const name = isFields(one) ? (one.name ?? index) : one;
      const tries = asArray(now).map((other) => lost(one, other, `${at}/${name}`, sent));
      return tries.some((losses) => losses.length === 0) ? [] : [`${at}/${name} is gone or changed`];
    });
  }
  if (isFields(was) && isFields(now)) return lostFields(was, now, at, sent);
  return was === now ? [] : [`${at} has changed`];
}

/** What a program written against a release, or the data that it stored, would miss in `now`. */
export function losses(released: Surface, now: Surface): string[] {
  const missing = (list: "commands" | "exports") =>
    released[list].filter((name) => !now[list].includes(name)).map((name) => `${name} is gone`);
  return [
    ...released.migrations.flatMap((hash, number) =>
      hash === now.migrations[number] ? [] : [`Migration ${number} was edited, moved or removed`],
    ),
    ...missing("commands"),
    ...missing("exports"),
    ...lost(released.openApi, now.openApi, "openapi", false),
  ];
}
