import type { z } from "zod";
import type { List } from "@/lib/protocol/fields";
import { Refusal } from "./problem";

export function readCursor<T>(cursor: string | undefined, shape: z.ZodType<T>): T | null {
  if (!cursor) return null;
  try {
    return shape.parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
  } catch (cause) {
    throw new Refusal(400, "invalid_cursor", "`cursor` must be the `next` of an earlier page of this list.", { cause });
  }
}

/** One page out of up to `limit + 1` rows: the extra one shows that there is more. */
export function pageOf<Row, Item>(
  rows: Row[],
  limit: number,
  read: { item: (row: Row) => Item; cursor: (row: Row) => unknown },
): List<Item> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  const next = last === undefined ? null : Buffer.from(JSON.stringify(read.cursor(last))).toString("base64url");
  return { items: rows.slice(0, limit).map(read.item), next };
}
