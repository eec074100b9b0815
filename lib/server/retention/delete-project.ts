import { setImmediate as yieldToOthers } from "node:timers/promises";
import { and, eq, sql } from "drizzle-orm";
import { projects, tokens } from "@/db/schema/access";
import { auditDetails, auditEntries } from "@/db/schema/audit";
import { rules } from "@/db/schema/rules";
import { runs } from "@/db/schema/runs";
import { endTokens } from "@/lib/server/access/tokens";
import { recordAudit } from "@/lib/server/audit/record";
import type { Person } from "@/lib/server/context/caller";
import type { Context, Tx } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { transact } from "@/lib/server/context/transact";
import { deleteProjects } from "@/lib/server/projects/delete";
import { eraseRuns } from "./erase-runs";
import { firstSlice, SLICE_RUNS } from "./slice";

/** A rule's entries quote the action that it was drafted from. */
const aboutRulesOf = (projectId: string) =>
  sql`${auditDetails.seq} = any(array(select seq from ${auditEntries}
        where subject in (select id::text from ${rules} where project_id = ${projectId})))`;

/** Deletes some of the project's runs and, with the last of them, the project. */
async function deleteSlice(tx: Tx<Person>, name: string) {
  // This lock also keeps new runs and tokens out, since their foreign keys wait for it.
  const [project] = await tx.db
    .select()
    .from(projects)
    .where(and(projectInScope(tx, projects.id), eq(projects.name, name)))
    .for("update");
  if (!project) return null;
  tx.changedProjects.add(project.id);
  const revokedTokens = await endTokens(tx, eq(tokens.projectId, project.id));
  const left = await tx.db
    .select({ id: runs.id, events: runs.arrivals })
    .from(runs)
    .where(and(projectInScope(tx, runs.projectId), eq(runs.projectId, project.id)))
    .limit(SLICE_RUNS + 1);
  const slice = firstSlice(left).map(({ id }) => id);
  const done = slice.length === left.length;
  const gone = await eraseRuns(tx, slice, done ? aboutRulesOf(project.id) : undefined);
  if (done) await deleteProjects(tx, eq(projects.id, project.id));
  // Once the project is gone, this is what keeps its entries from all but owners.
  const restricted = project.settings.restricted || undefined;
  const detail = { project: name, restricted, revokedTokens, ...gone };
  recordAudit(tx, {
    action: done ? "project.deleted" : "project.pruned",
    actor: tx.caller,
    subject: project.id,
    detail,
  });
  return { done, deletedRuns: gone.runs.length };
}

/** Gives the number of runs that went, or null if there is no such project. If it is cut short, call it again. */
export async function deleteProject(ctx: Context<Person>, name: string): Promise<number | null> {
  let deletedRuns = 0;
  while (true) {
    const slice = await transact(ctx, "main", (tx) => deleteSlice(tx, name));
    if (!slice) return deletedRuns || null;
    deletedRuns += slice.deletedRuns;
    if (slice.done) return deletedRuns;
    await yieldToOthers();
  }
}
