export interface Field {
  name: string;
  value: string;
}

/** Past this many rows, one block of text is easier on the reader and the phone. */
const MAX_FIELDS = 200;

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function flatten(value: unknown, path: string[]): Field[] {
  const inner = Array.isArray(value)
    ? value.map((item, at) => [`${at + 1}`, item] as const)
    : Object.entries(isRecord(value) ? value : {});
  if (inner.length > 0) return inner.flatMap(([key, item]) => flatten(item, [...path, key]));
  const text = typeof value === "string" && value !== "" ? value : JSON.stringify(value);
  return [{ name: path.join(" › ") || "input", value: text }];
}

/** Any JSON as rows that a person can read, with nothing left out. */
export function fieldsOf(value: unknown): Field[] {
  if (value === undefined || (isRecord(value) && Object.keys(value).length === 0)) return [];
  const fields = flatten(value, []);
  return fields.length > MAX_FIELDS ? [{ name: "input", value: JSON.stringify(value, null, 1) }] : fields;
}
