import { LIMITS } from "@/lib/protocol/limits";
import { isDeeperThan } from "@/lib/values/json";

export type Attributes = ReadonlyMap<string, unknown>;

/** Past this, ingest would cut the parsed value back to text anyway. */
const MAX_PARSED_CHARS = 4 * LIMITS.textBytes;

export const textOf = (value: unknown) => (typeof value === "string" && value !== "" ? value : undefined);

/** The first of these attributes that is a text, or a number that stands for one. */
export function text(attributes: Attributes, ...keys: string[]): string | undefined {
  for (const key of keys) {
    const value = attributes.get(key);
    if (typeof value === "number" || (typeof value === "string" && value.trim())) return String(value);
  }
  return undefined;
}

/** The first of these attributes that is a number. Some exporters write numbers as text. */
export function number(attributes: Attributes, ...keys: string[]): number | undefined {
  for (const key of keys) {
    const value = attributes.get(key);
    const read = typeof value === "string" && value.trim() ? Number(value) : value;
    if (typeof read === "number" && Math.abs(read) <= Number.MAX_SAFE_INTEGER) return read;
  }
  return undefined;
}

export function count(attributes: Attributes, ...keys: string[]): number | undefined {
  const value = number(attributes, ...keys);
  return value !== undefined && value >= 0 ? value : undefined;
}

/** A value that may be given as it is or as a JSON text. */
export function structured(value: unknown): unknown {
  if (typeof value !== "string" || value.length > MAX_PARSED_CHARS || !/^\s*[[{"]/.test(value)) return value;
  try {
    const parsed: unknown = JSON.parse(value);
    return isDeeperThan(parsed, LIMITS.nesting - 1) ? value : parsed;
  } catch {
    // Text that only starts like JSON, or that the exporter cut short.
    return value;
  }
}

/** A list that was flattened into `prefix.0.field`, `prefix.1.field`, and so on. */
export function indexed(attributes: Attributes, prefix: string): Attributes[] {
  const items = new Map<number, Map<string, unknown>>();
  const start = `${prefix}.`;
  for (const [key, value] of attributes) {
    const match = key.startsWith(start) && /^(\d{1,6})\.(.+)$/.exec(key.slice(start.length));
    if (!match) continue;
    const index = Number(match[1]);
    items.set(index, (items.get(index) ?? new Map()).set(match[2], value));
  }
  return [...items].sort(([a], [b]) => a - b).map(([, item]) => item);
}
