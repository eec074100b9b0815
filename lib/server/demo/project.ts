import { eq, notInArray, type SQL, sql } from "drizzle-orm";
import { projects, tokens } from "@/db/schema/access";
import { auditDetails, auditEntries } from "@/db/schema/audit";
import { hosts } from "@/db/schema/hosts";
import { rules } from "@/db/schema/rules";
import { runs } from "@/db/schema/runs";
import { schedules } from "@/db/schema/schedules";
import { LOCKS } from "@/db/sql";
import { paused } from "@/lib/demo/scenes/paused";
import { ERASING_ACTIONS } from "@/lib/protocol/audit-export";
import { endTokens, lockCredential, storeToken } from "@/lib/server/access/tokens";
import { DEMO_SUBJECT } from "@/lib/server/audit/read";
import { recordAudit } from "@/lib/server/audit/record";
import type { Caller, Server } from "@/lib/server/context/caller";
import type { Context, Tx } from "@/lib/server/context/context";
import { asServer } from "@/lib/server/context/context";
import { seesProject } from "@/lib/server/context/scope";
import { transact } from "@/lib/server/context/transact";
import { queueDirective } from "@/lib/server/directives/queue";
import { HttpError } from "@/lib/server/platform/problem";
import { insertProject } from "@/lib/server/projects/create";
import { deleteProjects } from "@/lib/server/projects/delete";
import { eraseRuns } from "@/lib/server/retention/erase-runs";
import { openRunOf } from "@/lib/server/runs/log/append";
import { writeRuns } from "@/lib/server/runs/log/write";
import { mayRemoveDemo } from "./permit";

export const DEMO_PROJECT = "demo";

/** The details of audit entries about the project, or its rules, schedules and machines. */
function detailsAbout(projectId: string): SQL {
  const ids = [rules, schedules, hosts].map(
    (table) => sql`select id::text from ${table} where project_id = ${projectId}`,
  );
  // An entry that erased others must keep its detail, which is what accounts for them.
  return sql`${auditDetails.seq} = any(array(select seq from ${auditEntries}
    where (subject = ${projectId}::text or subject in (${sql.join(ids, sql` union all `)}))
      and ${notInArray(auditEntries.action, ERASING_ACTIONS)}))`;
}

/** False if there is none, or it is hidden from `asker`. */
async function remove(tx: Tx<Server>, asker: Caller): Promise<boolean> {
  await tx.db.execute(sql`select pg_advisory_xact_lock(${LOCKS.install})`);
  const [project] = await tx.db.select().from(projects).where(eq(projects.demo, true)).for("update");
  if (!project) return false;
  if (!mayRemoveDemo(asker, project)) {
    if (project.settings.restricted && !seesProject(asker, project.id)) return false;
    throw new HttpError(403, "forbidden", "An owner has set who has access to the demo. Ask one to remove it.");
  }
  await endTokens(tx, eq(tokens.projectId, project.id));
  const all = await tx.db.select({ id: runs.id }).from(runs).where(eq(runs.projectId, project.id));
  const { erased } = await eraseRuns(
    tx,
    all.map(({ id }) => id),
    detailsAbout(project.id),
  );
  await deleteProjects(tx, eq(projects.id, project.id));
  if (erased.length > 0) {
    const detail = { project: project.name, restricted: project.settings.restricted || undefined, erased };
    recordAudit(tx, { action: "project.deleted", actor: { kind: "server" }, subject: DEMO_SUBJECT, detail });
  }
  return true;
}

/** The demo is the server's own project, which an agent of any other may remove or start anew. */
export const removeDemo = (ctx: Context) => transact(asServer(ctx), "main", (tx) => remove(tx, ctx.caller));

/** Makes the demo project anew. Its token ends with the caller's own token or sign-in. */
export function resetDemo(
  ctx: Context,
  asker = ctx.caller,
): Promise<{ project: string; projectId: string; token: string }> {
  return transact(asServer(ctx), "main", async (tx) => {
    await tx.db.execute(sql`select pg_advisory_xact_lock(${LOCKS.install})`);
    const madeBy = await lockCredential({ ...tx, caller: ctx.caller });
    await remove(tx, asker);
    const project = await insertProject(tx, { name: DEMO_PROJECT, demo: true });
    if (!project) {
      throw new HttpError(
        409,
        "name_taken",
        `The name ${DEMO_PROJECT} is taken, so the demo has no room. An owner can delete the project that has it.`,
      );
    }
    await writeRuns(tx, project.id, [paused.key], (open) =>
      queueDirective(tx, openRunOf(open, paused.key).run, { kind: "pause" }, "The demo"),
    );
    const { token } = await storeToken(tx, { projectId: project.id, madeBy }, "Demo");
    return { project: DEMO_PROJECT, projectId: project.id, token };
  });
}
