import { and, eq, sql } from "drizzle-orm";
import { projects } from "@/db/schema/access";
import { runs } from "@/db/schema/runs";
import { isId } from "@/db/sql";
import { recordAudit } from "@/lib/server/audit/record";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { transact } from "@/lib/server/context/transact";
import { descendantsOf } from "@/lib/server/runs/family";
import { eraseRuns } from "./erase-runs";

/** Deletes a run and its descendants. Gives how many runs that was: 0 if there is no such run. */
export async function deleteRun(ctx: Context<Person>, id: string): Promise<number> {
  if (!isId(id)) return 0;
  return transact(ctx, "main", async (tx) => {
    const family = await tx.db
      .select({ id: runs.id, projectId: runs.projectId })
      .from(runs)
      .where(and(projectInScope(tx, runs.projectId), sql`${runs.id} = any(array${descendantsOf(id)} || ${id}::uuid)`))
      .orderBy(runs.key)
      .for("update");
    const [first] = family;
    if (!first) return 0;
    const [project] = await tx.db
      .select()
      .from(projects)
      .where(and(projectInScope(tx, projects.id), eq(projects.id, first.projectId)));
    const gone = await eraseRuns(
      tx,
      family.map((run) => run.id),
    );
    // Not even the run's key or title: they may be the reason for deleting it.
    const detail = { project: project?.name, ...gone };
    recordAudit(tx, { action: "run.deleted", actor: tx.caller, subject: id, detail });
    return gone.runs.length;
  });
}
