import { and, desc, eq, lt, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { people } from "@/db/schema/access";
import { auditDetails, auditEntries } from "@/db/schema/audit";
import { runs } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import { auditSentence } from "@/lib/present/audit-sentence";
import { type AuditItem, type AuditQuery, formatActor } from "@/lib/protocol/audit";
import type { List } from "@/lib/protocol/fields";
import type { Context, ServerContext } from "@/lib/server/context/context";
import { asServer } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { pageOf, readCursor } from "@/lib/server/platform/paging";
import { asObject, isObject } from "@/lib/values/json";
import { type StoredEntry, selectEntries } from "./entries";
import { entryFilter } from "./entry-filter";

async function titlesOf(ctx: Context, runIds: string[]): Promise<Map<string | null, string>> {
  const rows = await ctx.db
    .select({ id: runs.id, title: sql<string>`coalesce(${runs.summary} ->> 'title', ${runs.key})` })
    .from(runs)
    .where(and(projectInScope(ctx, runs.projectId), amongIds(runs.id, runIds)));
  return new Map(rows.map(({ id, title }) => [id, title]));
}

/** The subject of the entry that removes a demo. */
export const DEMO_SUBJECT = "demo";

/** The entries that removed demos have left in the chain. They are made up and have no words, so only an export has them. */
async function leftByDemos(ctx: ServerContext): Promise<number[]> {
  const removals = await selectEntries(ctx, eq(auditEntries.subject, DEMO_SUBJECT), desc(auditEntries.seq), 1000);
  return removals.flatMap(({ entry: { seq, detail } }) => [
    seq,
    ...z.array(z.int()).catch([]).parse(asObject(detail).erased),
  ]);
}

const FILTERED_PAGE = 500;

/** The newest entries that the caller may read, of those that `where` chooses. */
async function newestEntries(ctx: Context, where: SQL | undefined, limit: number): Promise<StoredEntry[]> {
  const select = (also: SQL | undefined, most: number) =>
    selectEntries(asServer(ctx), and(where, also), desc(auditEntries.seq), most);
  const filter = await entryFilter(ctx);
  if (!filter) return select(undefined, limit);
  const found: StoredEntry[] = [];
  let older: SQL | undefined;
  for (let most = limit; found.length < limit; most = FILTERED_PAGE) {
    const rows = await select(older, most);
    found.push(...(await filter(rows)));
    const last = rows[most - 1];
    if (!last) break;
    older = lt(auditEntries.seq, last.entry.seq);
  }
  return found.slice(0, limit);
}

export async function listAudit(
  ctx: Context,
  { action, subject, runId, cursor, limit }: AuditQuery,
): Promise<List<AuditItem>> {
  const before = readCursor(cursor, z.int());
  const hidden = await leftByDemos(asServer(ctx));
  const where = and(
    sql`${auditEntries.seq} <> all(${`{${hidden.join(",")}}`}::text::bigint[])`,
    before === null ? undefined : lt(auditEntries.seq, before),
    action ? sql`${action} in (${auditEntries.action}, split_part(${auditEntries.action}, '.', 1))` : undefined,
    subject ? eq(auditEntries.subject, subject) : undefined,
    runId ? eq(auditDetails.runId, runId) : undefined,
  );
  const rows = await newestEntries(ctx, where, limit + 1);
  const everyone = await ctx.db.select({ id: people.id, name: people.name }).from(people);
  const names = new Map(everyone.map(({ id, name }) => [formatActor({ kind: "person", id }), name]));
  const titles = await titlesOf(
    ctx,
    rows.flatMap(({ runId }) => runId ?? []),
  );
  return pageOf(rows, limit, {
    cursor: ({ entry }) => entry.seq,
    item({ entry: { detailDigest: _digest, previous: _previous, ...entry }, runId }) {
      const item = { ...entry, runId, detail: isObject(entry.detail) ? entry.detail : null };
      return {
        ...item,
        summary: auditSentence(item, { actorName: names.get(entry.actor), runTitle: titles.get(runId) }),
      };
    },
  });
}
