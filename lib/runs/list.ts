import { and, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { projects } from "@/db/schema/access";
import { runs } from "@/db/schema/runs";
import type { Caller } from "@/lib/access/caller";
import { pageOf, readCursor } from "@/lib/http/paging";
import type { List } from "@/lib/protocol/fields";
import type { RunsQuery } from "@/lib/protocol/operations/runs";
import type { Run } from "@/lib/protocol/runs";
import { selectRuns } from "./read";
import { matchesWords } from "./search";

const cursorShape = z.tuple([z.iso.datetime(), z.uuid()]);

export async function listRuns(caller: Caller, query: RunsQuery): Promise<List<Run>> {
  const after = readCursor(query.cursor, cursorShape);
  const where = and(
    query.key === undefined ? undefined : eq(runs.key, query.key),
    query.project === undefined ? undefined : eq(projects.name, query.project),
    query.state === undefined ? undefined : eq(runs.state, query.state),
    query.q === undefined ? undefined : matchesWords(query.q),
    after ? sql`(${runs.activeAt}, ${runs.id}) < (${after[0]}::timestamptz, ${after[1]}::uuid)` : undefined,
  );
  const rows = await selectRuns(caller, { where, limit: query.limit + 1 });
  return pageOf(rows, query.limit, { item: ({ run }) => run, cursor: ({ run, activeAt }) => [activeAt, run.id] });
}
