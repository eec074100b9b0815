import { and, desc, eq, lt, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/database";
import { people } from "@/db/schema/access";
import { auditDetails, auditEntries } from "@/db/schema/audit";
import { pageOf, readCursor } from "@/lib/http/paging";
import type { AuditItem, AuditQuery } from "@/lib/protocol/audit";
import type { ExportedEntry } from "@/lib/protocol/audit-export";
import { auditSentence } from "@/lib/protocol/audit-sentence";
import type { List } from "@/lib/protocol/fields";
import { isObject } from "@/lib/protocol/json";

/** A detail that someone damaged in the database is passed on as text, for verifying to name. */
function parseDetail(text: string | null): unknown {
  try {
    return text === null ? null : JSON.parse(text);
  } catch {
    return text;
  }
}

export async function selectEntries(where: SQL | undefined, order: SQL, limit: number) {
  const rows = await db()
    .select({ row: auditEntries, text: auditDetails.detail, runId: auditDetails.runId })
    .from(auditEntries)
    .leftJoin(auditDetails, eq(auditDetails.seq, auditEntries.seq))
    .where(where)
    .orderBy(order)
    .limit(limit);
  return rows.map(({ row: { seq, at, action, actor, subject, ...hashes }, text, runId }) => {
    const detail = parseDetail(text);
    const entry: ExportedEntry = { seq, at: at.toISOString(), action, actor, subject, detail, ...hashes };
    return { entry, runId };
  });
}

export async function listAudit({ action, subject, runId, cursor, limit }: AuditQuery): Promise<List<AuditItem>> {
  const before = readCursor(cursor, z.int());
  const where = and(
    before === null ? undefined : lt(auditEntries.seq, before),
    action ? sql`${action} in (${auditEntries.action}, split_part(${auditEntries.action}, '.', 1))` : undefined,
    subject ? eq(auditEntries.subject, subject) : undefined,
    runId ? eq(auditDetails.runId, runId) : undefined,
  );
  const rows = await selectEntries(where, desc(auditEntries.seq), limit + 1);
  const everyone = await db().select({ id: people.id, name: people.name }).from(people);
  const names = new Map(everyone.map(({ id, name }) => [`person:${id}`, name]));
  return pageOf(rows, limit, {
    cursor: ({ entry }) => entry.seq,
    item({ entry: { detailDigest: _digest, previous: _previous, ...entry }, runId }) {
      const item = { ...entry, runId, detail: isObject(entry.detail) ? entry.detail : null };
      return { ...item, summary: auditSentence(item, names.get(entry.actor)) };
    },
  });
}
