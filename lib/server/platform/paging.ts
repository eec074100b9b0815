import { z } from "zod";
import type { List, PageQuery } from "@/lib/protocol/fields";
import { HttpError } from "./problem";

export function readCursor<T>(cursor: string | undefined, shape: z.ZodType<T>): T | null {
  if (!cursor) return null;
  try {
    return shape.parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
  } catch (cause) {
    throw new HttpError(400, "invalid_cursor", "`cursor` must be the `next` of an earlier page of this list.", {
      cause,
    });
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

/** One page of a list that is short enough to read whole, as those of people, tokens and projects are. */
export function pageOfAll<Item>(all: Item[], { cursor, limit }: PageQuery): List<Item> {
  const start = readCursor(cursor, z.int().min(0)) ?? 0;
  return pageOf(all.slice(start), limit, { item: (item) => item, cursor: () => start + limit });
}
