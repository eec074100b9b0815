import { z } from "zod";

export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(inner, levels - 1));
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

/** The same text for the same value, whatever the order of its keys. */
export function canonicalJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map((item) => canonicalJson(item ?? null)).join(",")}]`;
  if (!isObject(value) || value instanceof Date) return JSON.stringify(value);
  let fields = "";
  for (const key of Object.keys(value).sort()) {
    if (value[key] !== undefined) fields += `${fields && ","}${JSON.stringify(key)}:${canonicalJson(value[key])}`;
  }
  return `{${fields}}`;
}

/** One sentence that names each field at fault. Parse with `reportInput`, so that a missing field can be told. */
export function explainIssues(error: z.ZodError): string {
  const lines = error.issues.slice(0, 5).map((issue) => {
    const field = issue.path.length > 0 ? `\`${z.core.toDotPath(issue.path)}\`` : "The value";
    const missing = issue.input === undefined && (issue.code === "invalid_type" || issue.code === "invalid_value");
    if (!missing) return `${field}: ${issue.message.replace(/^Invalid input: /, "")}`;
    return `${field} is required${issue.code === "invalid_value" ? `: one of ${issue.values.join(", ")}` : ""}`;
  });
  return `${lines.join("; ")}.`;
}
