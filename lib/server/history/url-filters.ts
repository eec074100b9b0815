import { notFound } from "next/navigation";
import type { z } from "zod";
import { projects } from "@/db/schema/access";
import { param, type SearchParams } from "@/lib/present/timeline-query";
import type { List, PageQuery } from "@/lib/protocol/fields";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { isHttpError } from "@/lib/server/platform/problem";
import { cleanText } from "@/lib/values/json";
import { explainIssues, PLAIN_ISSUES } from "@/lib/values/validation-error";

const PAGE = 30;

/** The filters in a page's address. One that cannot be read gives a `fault`, never a wider list. */
export function readAddress<Schema extends z.ZodObject>(schema: Schema, search: SearchParams) {
  const given = Object.fromEntries(
    Object.keys(schema.shape).flatMap((name) => {
      const value = [search[name]].flat().at(-1);
      return value ? [[name, cleanText(value)]] : [];
    }),
  ) as Record<string, string>;
  const { data, error } = schema.safeParse(given, PLAIN_ISSUES);
  return { given, cursor: param(search.cursor), filters: data, fault: error && explainIssues(error) };
}

/** A page of the list that an address names. A cursor that is none of ours leads nowhere. */
export async function pageAt<Filters, Item>(
  { filters, cursor }: { filters?: Filters; cursor?: string },
  list: (query: Filters & PageQuery) => Promise<List<Item>>,
): Promise<List<Item>> {
  if (!filters) return { items: [], next: null };
  return list({ ...filters, cursor, limit: PAGE }).catch((error: unknown) =>
    isHttpError(error) ? notFound() : Promise.reject(error),
  );
}

export async function projectNames(ctx: Context): Promise<string[]> {
  return (
    await ctx.db
      .select({ name: projects.name })
      .from(projects)
      .where(projectInScope(ctx, projects.id))
      .orderBy(projects.name)
  ).map(({ name }) => name);
}
