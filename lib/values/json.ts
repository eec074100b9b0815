import { memoize } from "../text/memoize";

export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The value if it is an object, else an empty one, so that the fields of untrusted JSON can be read as absent. */
export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : {});

/** Null unless the text is a JSON object. */
export function parseObject(text: string): JsonObject | null {
  try {
    const value = JSON.parse(text);
    return isObject(value) ? value : null;
  } catch {
    return null;
  }
}

/** The value if it is a list, else an empty one. */
export const asArray = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The objects in a list. None if the value is no list. */
export const objectsIn = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.filter(isObject) : []);

export function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (levels === 0) return true;
  for (const inner of Object.values(value))
    if (typeof inner === "object" && isDeeperThan(inner, levels - 1)) return true;
  return false;
}

/** NUL and half a surrogate pair become U+FFFD, since Postgres stores neither. */
export const cleanText = (text: string) =>
  (text.includes("\0") ? text.replaceAll("\0", "\uFFFD") : text).toWellFormed();

/** Assigning `__proto__` would lose the field. `Object.fromEntries` would not, but ingest cannot afford it. */
export function setField(object: JsonObject, key: string, value: unknown): void {
  if (key !== "__proto__") object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

/** A copy with every text, keys too, passed through `change`. `field` is the key that holds a value. */
export function mapTexts<T>(value: T, change: (text: string, field: string) => string, field = ""): T {
  if (typeof value === "string") return change(value, field) as T;
  if (Array.isArray(value)) return value.map((inner) => mapTexts(inner, change, field)) as T;
  if (!isObject(value)) return value;
  const copy: JsonObject = {};
  for (const key of Object.keys(value)) setField(copy, change(key, ""), mapTexts(value[key], change, key));
  return copy as T;
}

const labelOf = memoize((key) => `${JSON.stringify(key)}:`);
/** What `JSON.stringify` would escape, and all else that is not printable ASCII. */
const NOT_PLAIN = /[^ !#-[\]-~]/;

/** The same text for the same value, whatever the order of its keys. */
export function canonicalJson(value: unknown): string {
  if (typeof value === "string" && value.length < 100 && !NOT_PLAIN.test(value)) return `"${value}"`;
  if (Number.isFinite(value) || typeof value === "boolean") return `${value}`;
  if (Array.isArray(value)) return `[${value.map((item) => canonicalJson(item ?? null)).join(",")}]`;
  if (!isObject(value) || value instanceof Date) return JSON.stringify(value);
  let fields = "";
  for (const key of Object.keys(value).sort()) {
    const inner = value[key];
    if (inner !== undefined) fields += `${fields && ","}${labelOf(key)}${canonicalJson(inner)}`;
  }
  return `{${fields}}`;
}
