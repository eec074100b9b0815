import { setTimeout as sleep } from "node:timers/promises";
import { eq } from "drizzle-orm";
import { projects } from "@/db/schema/access";
import { runs } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import { recordAudit } from "@/lib/server/audit/record";
import type { Server } from "@/lib/server/context/caller";
import type { ServerContext, Tx } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { withDefaults } from "@/lib/server/projects/settings";
import { DAY_MS } from "@/lib/values/durations";
import { eraseRuns } from "./erase-runs";
import { expiredFamilies } from "./expired";
import { firstSlice } from "./slice";

/** Under the time that a shutdown waits for a sweep. What is left goes in the next one. */
const BUDGET_MS = 2000;
const PAUSE_MS = 20;

/** Deletes one slice of a project's expired runs. Says whether there was any. */
async function pruneSlice(tx: Tx<Server>, projectId: string): Promise<boolean> {
  // Read under a lock, so that nothing goes once an owner has been told that retention is off.
  const [project] = await tx.db.select().from(projects).where(eq(projects.id, projectId)).for("share");
  const retentionDays = project && withDefaults(project.settings).retentionDays;
  if (!retentionDays) return false;
  const cutoff = new Date(tx.clock.now() - retentionDays * DAY_MS);
  const candidates = firstSlice(await expiredFamilies(tx, eq(runs.projectId, projectId), cutoff));
  if (candidates.length === 0) return false;

  const rows = await tx.db
    .select({ id: runs.id })
    .from(runs)
    .where(
      amongIds(
        runs.id,
        candidates.flatMap(({ ids }) => ids),
      ),
    )
    .for("update", { skipLocked: true });
  const locked = new Set(rows.map(({ id }) => id));
  // Again, now that no event or request can reach them: one may have come since the first look.
  const still = await expiredFamilies(
    tx,
    amongIds(
      runs.id,
      candidates.map(({ root }) => root),
    ),
    cutoff,
  );
  const doomed = still.flatMap(({ ids }) => (ids.every((id) => locked.has(id)) ? ids : []));
  if (doomed.length === 0) return false;

  const detail = { project: project.name, retentionDays, ...(await eraseRuns(tx, doomed)) };
  recordAudit(tx, { action: "project.pruned", actor: { kind: "server" }, subject: projectId, detail });
  return true;
}

/** Projects take turns, so that one's backlog does not hold up the others. */
export async function sweepRetention(ctx: ServerContext): Promise<void> {
  const all = await ctx.db.select().from(projects);
  const turns = all.filter(({ settings }) => withDefaults(settings).retentionDays > 0).map(({ id }) => id);
  const until = ctx.clock.monotonic() + BUDGET_MS;
  // Every project gets its first turn; only further ones are held to the budget.
  for (const id of turns) {
    const pruned = await transact(ctx, "main", (tx) => pruneSlice(tx, id));
    if (pruned && ctx.clock.monotonic() < until) turns.push(id);
    await sleep(PAUSE_MS);
  }
}
