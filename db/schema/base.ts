import { customType, pgSchema, timestamp, uuid } from "drizzle-orm/pg-core";

export const loopwatch = pgSchema("loopwatch");

export const id = () => uuid().primaryKey().defaultRandom();
export const moment = () => timestamp({ withTimezone: true, precision: 3 });

/**
 * `json`, not `jsonb`: it keeps the order of keys, so a refold sees exactly what the first fold saw. Both drivers
 * parse it already; Drizzle's own column would parse a stored string a second time.
 */
export const json = <T>() =>
  customType<{ data: T; driverData: string }>({ dataType: () => "json", toDriver: (value) => toJson(value) })();

/** Postgres refuses NUL and half a surrogate pair, which cutting a text can leave behind. */
export function toJson(value: unknown): string {
  const text = JSON.stringify(value);
  if (!text.includes("\\u")) return text;
  return text.replace(/\\(?:\\|(u0000|ud[89a-f][0-9a-f]{2}))/g, (whole, bad) => (bad ? "\uFFFD" : whole));
}
