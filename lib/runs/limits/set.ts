import { and, eq, isNull, ne, sql } from "drizzle-orm";
import { db } from "@/db/database";
import { projects } from "@/db/schema/access";
import { runs } from "@/db/schema/runs";
import { isId } from "@/db/sql";
import { type Tx, transact } from "@/db/transact";
import type { Caller, Person } from "@/lib/access/caller";
import { recordAudit } from "@/lib/audit/record";
import { FOLD_VERSION, newRunState } from "@/lib/diagnosis/state";
import type { RunLimits } from "@/lib/protocol/events";
import type { LimitsReport } from "@/lib/protocol/projects";
import { lockRun } from "../log/lock";
import { trySettle } from "../log/settle";
import { visibleTo } from "../read";
import { limitsOf, NO_LIMIT_STATE } from "./enforce";
import { spentBy } from "./spent";

export async function getLimits(caller: Caller, id: string): Promise<LimitsReport | null> {
  if (!isId(id)) return null;
  const { fold, foldVersion, parentId, limitState } = runs;
  const [run] = await db()
    .select({ fold, foldVersion, parentId, limitState, projectSettings: projects.settings })
    .from(runs)
    .innerJoin(projects, eq(projects.id, runs.projectId))
    .where(and(eq(runs.id, id), visibleTo(caller)));
  if (!run) return null;
  const state = (run.foldVersion === FOLD_VERSION && run.fold) || newRunState();
  return { limits: limitsOf(run, state), spent: await spentBy(db(), id, state) };
}

export async function setLimits(person: Person, id: string, limits: RunLimits): Promise<LimitsReport | null> {
  if (!isId(id)) return null;
  await transact("main", async (tx) => {
    const run = await lockRun(tx, id);
    if (!run) return;
    const limitState = {
      ...(run.limitState ?? NO_LIMIT_STATE),
      set: { limits, overruled: run.fold?.facts.limits ?? {} },
    };
    await tx.update(runs).set({ limitState, limitCheckAt: new Date() }).where(eq(runs.id, id));
    const detail = { run: run.key, before: run.summary?.limits, limits };
    await recordAudit(tx, { action: "limits.changed", actor: person, subject: id, runId: id, detail });
  });
  await trySettle([id]);
  return getLimits(person, id);
}

/** Has the sweep look at a project's unfinished runs again, after its default limits changed. */
export async function recheckLimits(tx: Tx, projectId: string): Promise<void> {
  // A run that is locked is taking events, and its next ones bring the same look.
  const unlocked = tx
    .select({ id: runs.id })
    .from(runs)
    .where(and(eq(runs.projectId, projectId), isNull(runs.parentId), ne(runs.state, "finished"), runs.watched))
    .for("no key update", { skipLocked: true });
  await tx.update(runs).set({ limitCheckAt: new Date() }).where(sql`${runs.id} in ${unlocked}`);
}
