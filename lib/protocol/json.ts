import { z } from "zod";

export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(inner, levels - 1));
}

/** NUL and half a surrogate pair become U+FFFD, since Postgres stores neither. */
export const cleanText = (text: string) => text.replaceAll("\0", "\uFFFD").toWellFormed();

/** A copy with every text, keys too, passed through `change`. `field` is the key that holds a value. */
export function mapTexts<T>(value: T, change: (text: string, field: string) => string, field = ""): T {
  if (typeof value === "string") return change(value, field) as T;
  if (Array.isArray(value)) return value.map((inner) => mapTexts(inner, change, field)) as T;
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [change(key, ""), mapTexts(inner, change, key)]),
  ) as T;
}

/** The same text for the same value, whatever the order of its keys. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_key, inner: unknown) =>
    isObject(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner,
  );
}

const isNullable = (schema: z.core.$ZodType): boolean =>
  schema instanceof z.ZodOptional ? isNullable(schema.unwrap()) : schema instanceof z.ZodNullable;

/**
 * Reads the fields that `schema` knows in snake_case too, and takes their `null` as absent, unless it is nullable.
 * Unknown fields, and whatever is inside a free-form one such as `input`, stay as they were sent.
 */
export function respell(value: unknown, schema: z.core.$ZodType): unknown {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable) return respell(value, schema.unwrap());
  if (schema instanceof z.ZodArray && Array.isArray(value)) return value.map((item) => respell(item, schema.element));
  if (!isObject(value)) return value;
  const shape: z.ZodRawShape | undefined =
    schema instanceof z.ZodObject ? schema.shape : schema instanceof z.ZodUnion ? shapeOfAll(schema) : undefined;
  if (!shape) return value;
  const fields = Object.entries(value).flatMap(([key, inner]): [string, unknown][] => {
    const camel = key.includes("_") ? key.replace(/_([a-z])/g, (_all, letter: string) => letter.toUpperCase()) : key;
    const known = Object.hasOwn(shape, camel) ? shape[camel] : undefined;
    if (!known || (camel !== key && value[camel] !== undefined && value[camel] !== null)) return [[key, inner]];
    return inner === null && !isNullable(known) ? [] : [[camel, respell(inner, known)]];
  });
  return Object.fromEntries(fields);
}

function shapeOfAll(union: z.ZodUnion): z.ZodRawShape {
  return Object.assign({}, ...union.options.map((option) => (option instanceof z.ZodObject ? option.shape : {})));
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
