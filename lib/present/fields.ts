import { asObject, isObject } from "@/lib/values/json";
import { indented } from "../text/format";

export interface Field {
  name: string;
  value: string;
}

/** Past this many rows, one block of text is easier on the reader and the phone. */
const MAX_FIELDS = 200;
/** Each row's name repeats its parents' keys, so long keys could make the rows far larger than the input. */
const MAX_NAME_CHARS = 1000;

function* flatten(value: unknown, path: string[]): Generator<Field> {
  const inner = Array.isArray(value)
    ? value.map((item, at) => [`${at + 1}`, item] as const)
    : Object.entries(asObject(value));
  for (const [key, item] of inner) yield* flatten(item, [...path, key]);
  if (inner.length > 0) return;
  const text = typeof value === "string" && value !== "" ? value : JSON.stringify(value);
  yield { name: path.join(" › ") || "input", value: text };
}

/** Any JSON as rows that a person can read, with nothing left out. */
export function fieldsOf(value: unknown): Field[] {
  if (value === undefined || (isObject(value) && Object.keys(value).length === 0)) return [];
  const fields: Field[] = [];
  for (const field of flatten(value, [])) {
    if (fields.push(field) > MAX_FIELDS || field.name.length > MAX_NAME_CHARS)
      return [{ name: "input", value: indented(value, 1) }];
  }
  return fields;
}
