import { and, eq, gt, inArray, isNull, ne, not, or, type SQL, sql } from "drizzle-orm";
import { projects } from "@/db/schema/access";
import { directives, requests } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import { READY_MS } from "@/lib/core/state/review";
import { toCards } from "@/lib/present/request-cards";
import { countPlaces, type Placed, rootOf, type Totals, triage } from "@/lib/present/triage";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { keepSlowReads } from "@/lib/server/context/keep-slow-reads";
import { projectInScope, runInScope } from "@/lib/server/context/scope";
import { mayRemoveDemo } from "@/lib/server/demo/permit";
import { isMyHost, listHosts, othersHosts } from "@/lib/server/hosts/read";
import { nowChoice } from "@/lib/server/owners/choices";
import { isMyRun, requestsShownTo } from "@/lib/server/owners/mine";
import { countPending, selectRequests } from "@/lib/server/requests/read";
import { isReady, reviewQueue } from "@/lib/server/reviews/read";
import { selectRuns } from "@/lib/server/runs/read";
import { listOpenLapses } from "@/lib/server/schedules/lapses";
import { latestDirectives } from "./directives";
import { closedWithin, decidedByPerson, queuedRequestIds } from "./request-queue";
import { readPlaced, readRunLists } from "./run-lists";
import { toShownRequests } from "./shown-requests";
import { totalsOf } from "./totals";

const SHOWN = { requests: 40, undelivered: 10, runsPerState: 60, lapses: 20 };
const MAX_PAGES = 25;
const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

/** Over more runs than fit on the screen, the totals can cost more than all the rest of it. */
const keptTotals = keepSlowReads<Totals | null>("totals", { slowMs: 10, restFactor: 100 });

async function readRequests(ctx: Context<Person>, inProject: SQL | undefined, pages: number) {
  const shown = requestsShownTo(ctx.caller.id);
  const select = async (where: SQL | undefined, limit: number, newestFirst = false) =>
    toShownRequests(ctx, await selectRequests(ctx, { where: and(inProject, where), limit, newestFirst }));
  const inProjectRuns = ctx.db
    .select({ id: runs.id })
    .from(runs)
    .where(and(projectInScope(ctx, runs.projectId), inProject));
  const notTaken = or(isNull(requests.deliveredAt), eq(requests.applied, false));
  const [ids, unconfirmed, pendingCount] = await Promise.all([
    queuedRequestIds(ctx, and(inProject, shown), SHOWN.requests * pages),
    select(and(shown, closedWithin(ctx, HOUR_MS), decidedByPerson, notTaken), SHOWN.undelivered, true),
    countPending(ctx, and(shown, inProject && inArray(requests.runId, inProjectRuns))),
  ]);
  const found = ids.length > 0 ? await select(amongIds(requests.id, ids), ids.length) : [];
  const byId = new Map(found.map((request) => [request.id, request]));
  return {
    pendingCount,
    queue: ids.flatMap((id) => byId.get(id) ?? []),
    /** How many pending requests have no card, and the number of pages that shows more of them. */
    leftOut: Math.max(0, pendingCount - found.filter(({ status }) => status === "pending").length),
    morePages: pages < MAX_PAGES ? pages + 1 : null,
    undelivered: unconfirmed.filter(({ id }) => !byId.has(id)),
  };
}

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

/** The ids of those of these runs whose blocking requests were all put to other people. */
async function waitingForOthers(ctx: Context<Person>, all: Placed[]): Promise<Set<string>> {
  const ids = all.filter(({ state }) => state === "waiting").map(({ id }) => id);
  if (ids.length === 0) return new Set();
  const isOpen = and(eq(requests.status, "pending"), requests.blocking);
  const rows = await ctx.db
    .select({ runId: requests.runId })
    .from(requests)
    .where(and(runInScope(ctx, requests.runId), amongIds(requests.runId, ids), isOpen))
    .groupBy(requests.runId)
    .having(sql`not bool_or(${requestsShownTo(ctx.caller.id)})`);
  return new Set(rows.map(({ runId }) => runId));
}

/** Everything on the Now screen. Each list is capped by itself, so that busy runs cannot crowd out a stuck one. */
export async function readNow(ctx: Context<Person>, query: { project?: string; lastVisit?: number; pages?: number }) {
  const now = ctx.clock.now();
  const allProjects = await ctx.db
    .select({ id: projects.id, name: projects.name, demo: projects.demo, settings: projects.settings })
    .from(projects)
    .where(projectInScope(ctx, projects.id))
    .orderBy(projects.name);
  const project = allProjects.find(({ name }) => name === query.project);
  const inProject = project && eq(runs.projectId, project.id);
  const shows = await nowChoice(ctx);
  const shown = and(inProject, shows === "mine" ? isMyRun(ctx.caller.id) : undefined);
  const select = async (where: SQL | undefined, limit: number) =>
    (await selectRuns(ctx, { where, limit, openFindingsOnly: true })).map(({ run }) => run);
  const watched = (state: typeof runs.$inferSelect.state, where?: SQL) =>
    and(eq(runs.watched, true), eq(runs.state, state), where);
  const activeSince = (at: number) => gt(runs.activeAt, new Date(at));
  const idleFor = (...reasons: string[]) => sql`(coalesce(${runs.summary} -> 'idle' ->> 'reason', '') in ${reasons})`;
  const recent = activeSince(now - DAY_MS);
  const finishedSince = Math.min(query.lastVisit ?? now, now - DAY_MS);
  const finished = watched("finished", and(isNull(runs.parentId), activeSince(finishedSince)));
  const listed = [
    isSentBack(ctx),
    finished,
    watched("stuck"),
    watched("waiting"),
    watched("paused"),
    watched("working"),
    watched("idle", or(idleFor("needs_person"), and(recent, idleFor("unexplained")))),
    watched("idle", and(recent, not(idleFor("needs_person", "unexplained")))),
  ];

  const readyIds = await reviewQueue(ctx, shown);
  const readyInSight = and(isReady(ctx), amongIds(runs.id, readyIds.slice(0, SHOWN.runsPerState)));
  const [{ queue, ...asked }, hosts, otherHosts, lapses, anyRun, { lists, byId }] = await Promise.all([
    readRequests(ctx, inProject, Math.min(query.pages || 1, MAX_PAGES)),
    listHosts(ctx, isMyHost(ctx)),
    othersHosts(ctx),
    listOpenLapses(ctx, { project: project?.name, limit: SHOWN.lapses }),
    ctx.db.select({ id: runs.id }).from(runs).where(projectInScope(ctx, runs.projectId)).limit(1),
    readRunLists(ctx, [readyInSight, ...listed.map((where) => and(shown, where))], SHOWN.runsPerState),
  ]);
  const isFull = (list: string[] = []) => list.length === SHOWN.runsPerState;
  const capped = lists.some(isFull);
  const uncounted = listed.filter((where, at) => where !== finished && isFull(lists[at + 1]));
  const readTotals = () => totalsOf(ctx, [amongIds(runs.id, readyIds), ...listed.map((where) => and(shown, where))]);
  const whose = shows === "mine" ? ctx.caller.id : null;
  const [totals, ...placed] = await Promise.all([
    capped
      ? keptTotals(ctx, [project?.id, whose, finishedSince < now - DAY_MS && finishedSince], readTotals)
      : totalsOf(ctx, [amongIds(runs.id, [...byId.keys()])]),
    ...uncounted.map((where) => readPlaced(ctx, and(shown, where))),
  ]);
  const all = [...new Map([...placed.flat(), ...byId.values()].map((run) => [run.id, run])).values()];
  const withOthers = await waitingForOthers(ctx, all);
  const sorted = triage([...byId.values()], queue, withOthers);
  const missing = queue.map(({ runId }) => runId).filter((id) => !byId.has(id));
  const stuckOrStopped = [...sorted.stuck, ...sorted.stopped].map(({ run }) => run.id);
  const [requestRuns, queued] = await Promise.all([
    missing.length > 0 ? select(amongIds(runs.id, missing), missing.length) : [],
    latestDirectives(ctx, and(amongIds(directives.runId, stuckOrStopped), eq(directives.status, "queued")), 100),
  ]);
  for (const run of requestRuns) byId.set(run.id, run);
  const withRuns = queue.flatMap((request) => {
    const run = byId.get(request.runId);
    return run ? [{ request, run, root: rootOf(run, byId) }] : [];
  });

  return {
    ...asked,
    now,
    cards: toCards(withRuns),
    sorted,
    counts: countPlaces(all, queue, withOthers),
    readyCount: readyIds.length,
    totals,
    hosts,
    otherHosts,
    shows,
    lapses: lapses.items,
    /** For a run that is stuck or needs a reply, the latest directive that it does not have yet. */
    queued: new Map(queued.toReversed().map(({ runId, directive }) => [runId, directive.kind])),
    capped,
    projects: allProjects.map(({ name }) => name),
    project: project?.name ?? null,
    hasRemovableDemo: allProjects.some((one) => one.demo && mayRemoveDemo(ctx.caller, one)),
    isEmpty: anyRun.length === 0 && lapses.items.length === 0,
  };
}
