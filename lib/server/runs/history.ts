import { and, eq, gt } from "drizzle-orm";
import { z } from "zod";
import { runLog, verdicts } from "@/db/schema/runs";
import type { StoredEvent } from "@/lib/protocol/events";
import type { List, PageQuery } from "@/lib/protocol/fields";
import type { Verdict } from "@/lib/protocol/runs";
import type { Context } from "@/lib/server/context/context";
import { runInScope } from "@/lib/server/context/scope";
import { pageOf, readCursor } from "@/lib/server/platform/paging";
import { readEntries } from "./entries";
import { markerOf, readMarks } from "./wrong-verdicts";

const placeCursor = z.tuple([z.number(), z.number(), z.int32()]).transform(([at, seq, n]) => ({ at, seq, n }));

export async function listEvents(ctx: Context, runId: string, page: PageQuery): Promise<List<StoredEvent>> {
  const after = readCursor(page.cursor, placeCursor);
  const entries = await readEntries(ctx, runId, { after, limit: page.limit + 1, where: eq(runLog.origin, "event") });
  return pageOf(
    entries.filter((entry) => entry.origin === "event"),
    page.limit,
    {
      item: ({ id, at, receivedAt, body }) => ({
        ...body,
        id,
        at: new Date(at).toISOString(),
        receivedAt: new Date(receivedAt).toISOString(),
      }),
      cursor: ({ at, seq, n }) => [at, seq, n],
    },
  );
}

export async function listVerdicts(ctx: Context, runId: string, page: PageQuery): Promise<List<Verdict>> {
  const after = readCursor(page.cursor, z.int32()) ?? 0;
  const rows = await ctx.db
    .select()
    .from(verdicts)
    .where(and(runInScope(ctx, verdicts.runId), eq(verdicts.runId, runId), gt(verdicts.position, after)))
    .orderBy(verdicts.position)
    .limit(page.limit + 1);
  const withMark = markerOf(await readMarks(ctx, runId));
  return pageOf(rows, page.limit, { item: (row) => withMark(row.verdict), cursor: (row) => row.position });
}
