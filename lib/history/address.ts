import { notFound } from "next/navigation";
import type { z } from "zod";
import { db } from "@/db/database";
import { projects } from "@/db/schema/access";
import { isRefusal } from "@/lib/http/problem";
import type { List, PageQuery } from "@/lib/protocol/fields";
import { cleanText, explainIssues } from "@/lib/protocol/json";
import { param, type SearchParams } from "@/lib/protocol/present/timeline-query";

const PAGE = 30;

/** The filters in a page's address. One that cannot be read gives a `fault`, never a wider list. */
export function readAddress<Schema extends z.ZodObject>(schema: Schema, search: SearchParams) {
  const given = Object.fromEntries(
    Object.keys(schema.shape).flatMap((name) => {
      const value = [search[name]].flat().at(-1);
      return value ? [[name, cleanText(value)]] : [];
    }),
  ) as Record<string, string>;
  const { data, error } = schema.safeParse(given, { reportInput: true });
  return { given, cursor: param(search.cursor), filters: data, fault: error && explainIssues(error) };
}

/** A page of the list that an address names. A cursor that is none of ours leads nowhere. */
export async function pageAt<Filters, Item>(
  { filters, cursor }: { filters?: Filters; cursor?: string },
  list: (query: Filters & PageQuery) => Promise<List<Item>>,
): Promise<List<Item>> {
  if (!filters) return { items: [], next: null };
  return list({ ...filters, cursor, limit: PAGE }).catch((error: unknown) =>
    isRefusal(error) ? notFound() : Promise.reject(error),
  );
}

export async function projectNames(): Promise<string[]> {
  return (await db().select({ name: projects.name }).from(projects).orderBy(projects.name)).map(({ name }) => name);
}
