import { desc, sql } from "drizzle-orm";
import { db } from "@/db/database";
import { runs } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import type { Person } from "@/lib/access/caller";
import type { Family } from "@/lib/protocol/present/run-parts";
import type { Run } from "@/lib/protocol/runs";
import { descendantsOf } from "@/lib/runs/family";
import { selectRuns } from "@/lib/runs/read";

/** At most `limit` of a run's descendants. Those that need someone are never left out for the rest. */
export async function readFamily(person: Person, rootId: string, limit: number): Promise<Family> {
  const chosen = await db()
    .select({ id: runs.id, total: sql<number>`(count(*) over ())::int` })
    .from(runs)
    .where(sql`${runs.id} in ${descendantsOf(rootId)} and ${runs.id} <> ${rootId}::uuid`)
    .orderBy(sql`${runs.state} in ('stuck', 'waiting', 'paused') desc, ${runs.state} = 'finished'`, desc(runs.activeAt))
    .limit(limit);
  if (chosen.length === 0) return { members: [], total: 0 };
  const ids = chosen.map(({ id }) => id);
  const found = (await selectRuns(person, { where: amongIds(runs.id, ids), limit, openFindingsOnly: true }))
    .map(({ run }) => run)
    .sort((a, b) => (a.startedAt ?? "").localeCompare(b.startedAt ?? "") || a.id.localeCompare(b.id));
  const withOffspring = (run: Run, depth: number): Family["members"] => [
    { run, depth },
    ...found.filter(({ parentId }) => parentId === run.id).flatMap((child) => withOffspring(child, depth + 1)),
  ];
  const tops = found.filter(({ parentId }) => !ids.includes(parentId ?? ""));
  return { members: tops.flatMap((run) => withOffspring(run, 0)), total: chosen[0]?.total ?? 0 };
}
