// The runs that Now lists. Each list is capped by itself, so that busy runs cannot crowd out a stuck one.

import { and, eq, gt, inArray, isNull, ne, not, or, type SQL, sql } from "drizzle-orm";
import { directives } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import { amongIds, rowsOf } from "@/db/sql";
import { READY_MS, reviewAt } from "@/lib/core/state/review";
import type { Placed } from "@/lib/present/triage";
import { NO_REVIEW } from "@/lib/protocol/reviews";
import type { Context } from "@/lib/server/context/context";
import { projectInScope, runInScope } from "@/lib/server/context/scope";
import { isReady } from "@/lib/server/reviews/read";
import { selectRuns } from "@/lib/server/runs/read";
import { DAY_MS } from "@/lib/values/durations";
import { groupBy } from "@/lib/values/group-by";

const MOST_IN_LIST = 60;
/** Once the working runs do not all fit, History has to list them anyway. */
const MOST_WORKING_ALONE = 20;
/** Of the finished runs that are in no other list, more are shown only if they failed, or ended since the last visit. */
const LATEST_FINISHED = 20;
/** How far back among the finished runs a failure is looked for. No index has the outcome. */
const MOST_FINISHED_READ = 500;

/** Chooses the runs whose work was sent back within the week, by a directive that no agent has taken. */
function isSentBack(ctx: Context): SQL {
  const recent = gt(directives.createdAt, new Date(ctx.clock.now() - READY_MS));
  const notTaken = ctx.db
    .select({ runId: directives.runId })
    .from(directives)
    .where(
      and(runInScope(ctx, directives.runId), eq(directives.review, true), ne(directives.status, "delivered"), recent),
    );
  return sql`${inArray(runs.id, notTaken)} and ${runs.summary} -> 'review' ->> 'status' = 'sent_back'`;
}

const watched = (state: typeof runs.$inferSelect.state, where?: SQL) =>
  and(eq(runs.watched, true), eq(runs.state, state), where);
const activeSince = (at: number) => gt(runs.activeAt, new Date(at));
const idleFor = (...reasons: string[]) => sql`(coalesce(${runs.summary} -> 'idle' ->> 'reason', '') in ${reasons})`;

/** What puts a run on Now, apart from being ready for review. `shown` chooses among `runs`. */
export function listConditions(ctx: Context, shown: SQL | undefined, finishedSince: number) {
  const recent = activeSince(ctx.clock.now() - DAY_MS);
  return {
    sentBack: and(shown, isSentBack(ctx)),
    finished: and(shown, watched("finished", and(isNull(runs.parentId), activeSince(finishedSince)))),
    stuck: and(shown, watched("stuck")),
    waiting: and(shown, watched("waiting")),
    paused: and(shown, watched("paused")),
    working: and(shown, watched("working")),
    needsReply: and(shown, watched("idle", or(idleFor("needs_person"), and(recent, idleFor("unexplained"))))),
    resting: and(shown, watched("idle", and(recent, not(idleFor("needs_person", "unexplained"))))),
  };
}

type Conditions = ReturnType<typeof listConditions>;
type ListName = keyof Conditions | "ready";
type Listed = Placed & { list: ListName; activeAt: number; failed: boolean };

// Each `->` parses the whole summary. Work that was sent back has a list of its own.
const needsSummary = sql`${runs.state} not in ('working', 'finished') or ${runs.readyAt} is not null`;
const hasFailed = sql`${runs.summary} ->> 'outcome' in ('failed', 'gave_up')`;
const placedColumns = sql`${runs.id} as id, ${runs.parentId} as "parentId", ${runs.state} as state,
  date_part('epoch', ${runs.activeAt}) * 1000 as "activeAt",
  case when ${needsSummary} then ${runs.summary} -> 'idle' end as idle,
  case when ${needsSummary} then ${runs.summary} -> 'review' end as review`;

/** Enough of every listed run to place and count it. Working ones come oldest first, so that their rows stay put. */
async function readListed(ctx: Context, conditions: Conditions & { ready: SQL | undefined }): Promise<Listed[]> {
  const selects = Object.entries(conditions).map(([list, where]) => {
    const order = list === "working" ? sql`${runs.createdAt}, ${runs.id}` : sql`${runs.activeAt} desc, ${runs.id} desc`;
    return sql`(
      select ${list}::text as list, ${list === "finished" ? hasFailed : sql`false`} as failed, ${placedColumns} from ${runs}
      where ${and(projectInScope(ctx, runs.projectId), where)}
      order by ${order} limit ${list === "finished" ? MOST_FINISHED_READ : null}::int)`;
  });
  const rows = await rowsOf<Listed>(ctx.db, sql.join(selects, sql` union all `));
  for (const row of rows) row.review = reviewAt(row.review ?? NO_REVIEW, ctx.clock.now());
  return rows;
}

function chooseShown(list: [Listed, ...Listed[]], listed: Listed[], lastVisit: number): Listed[] {
  if (list[0].list === "finished") {
    const inReview = new Set(listed.filter((run) => ["ready", "sentBack"].includes(run.list)).map(({ id }) => id));
    const notInReview = ({ id }: Listed) => !inReview.has(id);
    const latest = list
      .slice(0, MOST_IN_LIST)
      .filter(notInReview)
      .filter(({ activeAt }, at) => at < LATEST_FINISHED || activeAt > lastVisit);
    return [...latest, ...list.filter((run) => run.failed && notInReview(run)).slice(0, MOST_IN_LIST)];
  }
  if (list[0].list !== "working" || list.length <= MOST_IN_LIST) return list.slice(0, MOST_IN_LIST);
  const parentIds = new Set(listed.map(({ parentId }) => parentId));
  // A family's place depends on all its members.
  const hasFamily = ({ id, parentId }: Listed) => parentId !== null || parentIds.has(id);
  return [
    ...list.filter(hasFamily).slice(0, MOST_IN_LIST),
    ...list.filter((run) => !hasFamily(run)).slice(0, MOST_WORKING_ALONE),
  ];
}

/**
 * `shown` has the runs that fit on the screen, and `all` those that are left out too. `byId` also has the runs of
 * `alsoIds`, which need be in no list. Unless a list `overflows`, `all` lacks none.
 */
export async function readRunLists(
  ctx: Context,
  conditions: Conditions,
  { readyIds, alsoIds, lastVisit }: { readyIds: string[]; alsoIds: string[]; lastVisit: number },
) {
  const ready = and(isReady(ctx), amongIds(runs.id, readyIds.slice(0, MOST_IN_LIST)));
  const listed = await readListed(ctx, { ready, ...conditions });
  const lists = [...groupBy(listed, ({ list }) => list).values()];
  const shownIds = lists.flatMap((list) => chooseShown(list, listed, lastVisit)).map(({ id }) => id);
  const ids = [...shownIds, ...alsoIds];
  const found = await selectRuns(ctx, { where: amongIds(runs.id, ids), limit: ids.length, openFindingsOnly: true });
  const byId = new Map(found.map(({ run }) => [run.id, run]));
  const shown = [...new Set(shownIds)].flatMap((id) => byId.get(id) ?? []);
  const all = new Map<string, Placed>([...listed, ...shown].map((run) => [run.id, run]));
  const overflows = [readyIds, ...lists].some(({ length }) => length > MOST_IN_LIST);
  const firstLeftOut = listed.filter(({ list }) => list === "finished")[MOST_IN_LIST];
  return {
    byId,
    shown,
    all: [...all.values()],
    overflows,
    capped: overflows || shown.length < all.size,
    /** More runs have finished since the last visit than are shown. */
    moreAreFresh: firstLeftOut !== undefined && firstLeftOut.activeAt > lastVisit,
  };
}
