import type { List, PageQuery } from "@/lib/protocol/fields";

const PAGE = 200;

/** A whole list, a page at a time. There is always a first page, even if it is empty. */
export async function* everyPage<T>(list: (page: PageQuery) => Promise<List<T>>): AsyncGenerator<T[]> {
  let cursor: string | undefined;
  do {
    const { items, next } = await list({ cursor, limit: PAGE });
    yield items;
    cursor = next ?? undefined;
  } while (cursor);
}
