import { and, eq } from "drizzle-orm";
import { dismissals, findings, runs } from "@/db/schema/runs";
import { isId } from "@/db/sql";
import { isReleasedDismissal } from "@/lib/core/fold/released-dismissals";
import { causeKey } from "@/lib/core/state/findings";
import type { Finding, Reason } from "@/lib/protocol/runs";
import { recordAudit } from "@/lib/server/audit/record";
import type { Person } from "@/lib/server/context/caller";
import type { Context, Tx } from "@/lib/server/context/context";
import { runInScope } from "@/lib/server/context/scope";
import { transact } from "@/lib/server/context/transact";
import { CHANGED } from "@/lib/server/platform/bus";
import { getRun } from "../read";
import { queueServerEntries } from "./queue";

/** False if the finding was not dismissed. One that release 0.1.0 dismissed has its row under an older cause. */
async function removeDismissal(tx: Tx, finding: typeof findings.$inferSelect): Promise<boolean> {
  const ofRun = eq(dismissals.runId, finding.runId);
  const remove = ({ reason, cause }: { reason: Reason; cause: string }) =>
    tx.db
      .delete(dismissals)
      .where(and(ofRun, eq(dismissals.reason, reason), eq(dismissals.cause, cause)))
      .returning();
  if ((await remove(finding)).length > 0) return true;
  const [run] = await tx.db.select({ summary: runs.summary }).from(runs).where(eq(runs.id, finding.runId));
  if (!run?.summary?.dismissedKeys?.includes(causeKey(finding))) return false;
  for (const row of (await tx.db.select().from(dismissals).where(ofRun)).filter(isReleasedDismissal)) await remove(row);
  return true;
}

/** Dismisses the finding's reason and cause in its run, or undoes that. */
export async function setDismissed(ctx: Context<Person>, id: string, dismissed: boolean): Promise<Finding | null> {
  if (!isId(id)) return null;
  const runId = await transact(ctx, "decisions", async (tx) => {
    const [finding] = await tx.db
      .select()
      .from(findings)
      .where(and(eq(findings.id, id), runInScope(tx, findings.runId)));
    if (!finding) return null;
    const { runId, reason, cause, record } = finding;
    const isChanged = dismissed
      ? (await tx.db.insert(dismissals).values({ runId, reason, cause }).onConflictDoNothing().returning()).length > 0
      : await removeDismissal(tx, finding);
    if (!isChanged) return runId;
    const type = dismissed ? "finding.dismissed" : "finding.restored";
    await queueServerEntries(tx, [{ runId, note: { type, reason, cause } }]);
    tx.announce(CHANGED);
    const detail = { reason, level: record.turnedDown ? "stuck" : record.level, summary: record.summary };
    recordAudit(tx, { action: type, actor: tx.caller, subject: id, runId, detail });
    return runId;
  });
  if (!runId) return null;

  return (await getRun(ctx, runId))?.findings.find((finding) => finding.id === id) ?? null;
}
