import { eq, sql } from "drizzle-orm";
import { projects } from "@/db/schema/access";
import { runs } from "@/db/schema/runs";
import { isId } from "@/db/sql";
import { transact } from "@/db/transact";
import type { Person } from "@/lib/access/caller";
import { recordAudit } from "@/lib/audit/record";
import { descendantsOf } from "@/lib/runs/family";
import { eraseRuns } from "./erase-runs";

/** Deletes a run and its descendants. Gives how many runs that was: 0 if there is no such run. */
export async function deleteRun(owner: Person, id: string): Promise<number> {
  if (!isId(id)) return 0;
  return transact("main", async (tx) => {
    const family = await tx
      .select({ id: runs.id, projectId: runs.projectId })
      .from(runs)
      .where(sql`${runs.id} = any(array${descendantsOf(id)} || ${id}::uuid)`)
      .orderBy(runs.key)
      .for("update");
    const [first] = family;
    if (!first) return 0;
    const [project] = await tx.select().from(projects).where(eq(projects.id, first.projectId));
    const gone = await eraseRuns(
      tx,
      family.map((run) => run.id),
    );
    // Not even the run's key or title: they may be the reason for deleting it.
    const detail = { project: project?.name, ...gone };
    await recordAudit(tx, { action: "run.deleted", actor: owner, subject: id, detail });
    return gone.runs.length;
  });
}
