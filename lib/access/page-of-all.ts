import { z } from "zod";
import { pageOf, readCursor } from "@/lib/http/paging";
import type { List, PageQuery } from "@/lib/protocol/fields";

/** One page of a list that is short enough to read whole, as those of people, tokens and projects are. */
export function pageOfAll<Item>(all: Item[], { cursor, limit }: PageQuery): List<Item> {
  const start = readCursor(cursor, z.int().min(0)) ?? 0;
  return pageOf(all.slice(start), limit, { item: (item) => item, cursor: () => start + limit });
}
