import { indented } from "../text";

export interface Field {
  name: string;
  value: string;
}

/** Past this many rows, one block of text is easier on the reader and the phone. */
const MAX_FIELDS = 200;
/** Each row repeats the keys above it, so long ones could far outgrow the input. */
const MAX_NAME_CHARS = 1000;

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function* flatten(value: unknown, path: string[]): Generator<Field> {
  const inner = Array.isArray(value)
    ? value.map((item, at) => [`${at + 1}`, item] as const)
    : Object.entries(isRecord(value) ? value : {});
  for (const [key, item] of inner) yield* flatten(item, [...path, key]);
  if (inner.length > 0) return;
  const text = typeof value === "string" && value !== "" ? value : JSON.stringify(value);
  yield { name: path.join(" › ") || "input", value: text };
}

/** Any JSON as rows that a person can read, with nothing left out. */
export function fieldsOf(value: unknown): Field[] {
  if (value === undefined || (isRecord(value) && Object.keys(value).length === 0)) return [];
  const fields: Field[] = [];
  for (const field of flatten(value, [])) {
    if (fields.push(field) > MAX_FIELDS || field.name.length > MAX_NAME_CHARS)
      return [{ name: "input", value: indented(value, 1) }];
  }
  return fields;
}
