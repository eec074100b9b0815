import { setImmediate as yieldToOthers } from "node:timers/promises";
import { eq, sql } from "drizzle-orm";
import { projects, tokens } from "@/db/schema/access";
import { auditDetails, auditEntries } from "@/db/schema/audit";
import { rules } from "@/db/schema/rules";
import { runs } from "@/db/schema/runs";
import { type Tx, transact } from "@/db/transact";
import type { Person } from "@/lib/access/caller";
import { endTokens } from "@/lib/access/tokens";
import { recordAudit } from "@/lib/audit/record";
import { eraseRuns } from "@/lib/retention/erase-runs";
import { firstSlice, SLICE_RUNS } from "@/lib/retention/slice";

/** A rule's entries quote the action that it was drafted from. */
const aboutRulesOf = (projectId: string) =>
  sql`${auditDetails.seq} = any(array(select seq from ${auditEntries}
        where subject in (select id::text from ${rules} where project_id = ${projectId})))`;

/** Deletes some of the project's runs and, with the last of them, the project. */
async function deleteSlice(tx: Tx, owner: Person, name: string) {
  // This lock also keeps new runs and tokens out, since their foreign keys wait for it.
  const [project] = await tx.select().from(projects).where(eq(projects.name, name)).for("update");
  if (!project) return null;
  const revokedTokens = await endTokens(tx, eq(tokens.projectId, project.id));
  const left = await tx
    .select({ id: runs.id, events: runs.arrivals })
    .from(runs)
    .where(eq(runs.projectId, project.id))
    .limit(SLICE_RUNS + 1);
  const slice = firstSlice(left).map(({ id }) => id);
  const done = slice.length === left.length;
  const gone = await eraseRuns(tx, slice, done ? aboutRulesOf(project.id) : undefined);
  if (done) await tx.delete(projects).where(eq(projects.id, project.id));
  const detail = { project: name, revokedTokens, ...gone };
  await recordAudit(tx, {
    action: done ? "project.deleted" : "project.pruned",
    actor: owner,
    subject: project.id,
    detail,
  });
  return { done, deletedRuns: gone.runs.length };
}

/** Gives the number of runs that went, or null if there is no such project. If it is cut short, call it again. */
export async function deleteProject(owner: Person, name: string): Promise<number | null> {
  let deletedRuns = 0;
  while (true) {
    const slice = await transact("main", (tx) => deleteSlice(tx, owner, name));
    if (!slice) return deletedRuns || null;
    deletedRuns += slice.deletedRuns;
    if (slice.done) return deletedRuns;
    await yieldToOthers();
  }
}
