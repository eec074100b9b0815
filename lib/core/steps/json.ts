import { memoize } from "@/lib/text/memoize";
import { isObject } from "@/lib/values/json";

/** Many harnesses send JSON inside a string. Anything else comes back as it is. */
export function unwrapJson(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*(?:\{\s*["}]|\[\s*["{\]])/.test(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

/** `file_path`, `filePath` and `filepath` are one name. */
export const plainName = memoize((name) => name.toLowerCase().replace(/[_-]/g, ""));

const MAX_DEPTH = 12;

/** Any JSON as text, whatever the order of its keys, and without the fields that `skip` matches. */
export function canonical(value: unknown, skip: RegExp, depth = 0): string {
  if (typeof value !== "object" || value === null) return String(value ?? "");
  if (depth > MAX_DEPTH) return "…";
  if (!isObject(value)) return `[${Object.values(value).map((item) => canonical(item, skip, depth + 1))}]`;
  const names = Object.keys(value).filter((name) => !skip.test(plainName(name)));
  return `{${names.sort().map((name) => `${name}: ${canonical(value[name], skip, depth + 1)}`)}}`;
}
