import { eq } from "drizzle-orm";
import { dismissals, findings } from "@/db/schema/runs";
import { isId } from "@/db/sql";
import { transact } from "@/db/transact";
import { CHANGED } from "@/db/wake";
import type { Person } from "@/lib/access/caller";
import { recordAudit } from "@/lib/audit/record";
import type { Finding } from "@/lib/protocol/runs";
import { queueNotes } from "./log/queue";
import { trySettle } from "./log/settle";
import { getRun } from "./read";

/** Dismisses the finding's reason and cause in its run, for good. */
export async function dismissFinding(person: Person, id: string): Promise<Finding | null> {
  if (!isId(id)) return null;
  const runId = await transact("decisions", async (tx) => {
    const [finding] = await tx.select().from(findings).where(eq(findings.id, id));
    if (!finding) return null;
    const { runId, reason, cause, record } = finding;
    const added = await tx.insert(dismissals).values({ runId, reason, cause }).onConflictDoNothing().returning();
    if (added.length === 0) return runId;
    await queueNotes(tx, [{ runId, note: { type: "finding.dismissed", reason, cause } }]);
    tx.announce(CHANGED);
    const detail = { reason, level: record.level, summary: record.summary };
    await recordAudit(tx, { action: "finding.dismissed", actor: person, subject: id, runId, detail });
    return runId;
  });
  if (!runId) return null;
  await trySettle([runId]);
  return (await getRun(person, runId))?.findings.find((finding) => finding.id === id) ?? null;
}
