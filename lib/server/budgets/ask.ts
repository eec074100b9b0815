import { and, desc, eq, ne, sql } from "drizzle-orm";
import type { projects } from "@/db/schema/access";
import { runs } from "@/db/schema/runs";
import { formatAmount } from "@/lib/core/limits";
import { formatCost } from "@/lib/present/cost";
import type { Tx } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { raisedFrom } from "@/lib/server/limits/hold";
import { openHold } from "@/lib/server/requests/holds";
import type { SpentToday } from "./today";

const dollars = (usd: number) => formatAmount("costUsd", usd);

/** A request belongs to a run, so this one goes to the live run that was heard last. Null while there is none to pause. */
export async function askToRaise(tx: Tx, project: typeof projects.$inferSelect, limitUsd: number, spent: SpentToday) {
  const [run] = await tx.db
    .select({ id: runs.id, key: runs.key })
    .from(runs)
    .where(
      and(
        projectInScope(tx, runs.projectId),
        eq(runs.projectId, project.id),
        ne(runs.state, "finished"),
        runs.watched,
        sql`(${runs.fold} -> 'sources')::jsonb @> '"live"'`,
      ),
    )
    .orderBy(desc(runs.heardAt), runs.key)
    .limit(1);
  if (!run) return null;
  const offeredUsd = raisedFrom(Math.max(limitUsd, spent.usd));
  const zone = project.settings.budgetTimeZone ?? "UTC";
  const requestId = await openHold(tx, run, {
    kind: "budget",
    title: `Raise today's budget for ${project.name} to ${dollars(offeredUsd)}, and go on?`,
    context:
      `The project has spent ${formatCost(spent) ?? dollars(spent.usd)} of today's ${dollars(limitUsd)}, so all of its ` +
      `runs were told to pause. If you leave them paused, they go on at midnight (${zone}).`,
  });
  return { requestId, offeredUsd };
}
