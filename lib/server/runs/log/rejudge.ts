import { and, eq, inArray, type SQL, sql } from "drizzle-orm";
import { findings, runs, verdicts } from "@/db/schema/runs";
import type { Reason } from "@/lib/protocol/runs";
import type { Tx } from "@/lib/server/context/context";

export const changedReasons = (before: Reason[] = [], after: Reason[] = []): Reason[] =>
  [...before, ...after].filter((reason) => before.includes(reason) !== after.includes(reason));

export const hasReportedVerdict = sql`exists (select from ${verdicts} where run_id = ${runs}.id and verdict ->> 'derived' = 'false')`;

export const hasFindingOf = (reasons: Reason[]) =>
  sql`exists (select from ${findings} where run_id = ${runs}.id and ${inArray(findings.reason, reasons)})`;

/** Has some of a project's runs folded again after a setting changed. As after an upgrade, nobody is notified. */
export async function rejudgeRuns(tx: Tx, projectId: string, affected: SQL): Promise<void> {
  // In key order, as ingest locks them.
  const locked = tx.db
    .select({ id: runs.id })
    .from(runs)
    .where(and(eq(runs.projectId, projectId), affected))
    .orderBy(runs.key)
    .for("no key update");
  const marked = await tx.db
    .update(runs)
    .set({ behind: true, summaryVersion: 0 })
    .where(sql`${runs.id} in ${locked}`)
    .returning({ id: runs.id, activeAt: runs.activeAt });
  // The latest few are settled after the commit, and the sweep does the rest.
  for (const { id } of marked.sort((a, b) => b.activeAt.getTime() - a.activeAt.getTime())) tx.unsettledRuns.add(id);
}
