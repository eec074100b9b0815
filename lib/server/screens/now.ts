import { and, eq } from "drizzle-orm";
import { projects } from "@/db/schema/access";
import { directives } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import { toCards } from "@/lib/present/request-cards";
import { awaitsDecision, countPlaces, failedUnseen, rootOf, type Totals, triage } from "@/lib/present/triage";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { keepSlowReads } from "@/lib/server/context/keep-slow-reads";
import { projectInScope } from "@/lib/server/context/scope";
import { mayRemoveDemo } from "@/lib/server/demo/permit";
import { hostsByOwner } from "@/lib/server/hosts/read";
import { nowChoice } from "@/lib/server/owners/choices";
import { isMyRun } from "@/lib/server/owners/mine";
import { reviewQueue } from "@/lib/server/reviews/read";
import { listOpenLapses } from "@/lib/server/schedules/lapses";
import { DAY_MS } from "@/lib/values/durations";
import { latestDirectives } from "./directives";
import { readNowRequests } from "./now-requests";
import { listConditions, readRunLists } from "./run-lists";
import { totalsOf } from "./totals";

const SHOWN_LAPSES = 20;

/** Over more runs than fit on the screen, the totals can cost more than all the rest of it. */
const keptTotals = keepSlowReads<Totals | null>("totals", { slowMs: 10, restFactor: 100 });

async function hasAnyRun(ctx: Context): Promise<boolean> {
  const found = await ctx.db.select({ id: runs.id }).from(runs).where(projectInScope(ctx, runs.projectId)).limit(1);
  return found.length > 0;
}

/** Everything on the Now screen. */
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
  const inView = and(inProject, shows === "mine" ? isMyRun(ctx.caller.id) : undefined);
  const { lastVisit = now } = query;
  const finishedSince = Math.min(lastVisit, now - DAY_MS);
  const conditions = listConditions(ctx, inView, finishedSince);
  const [{ queue, undelivered, withOthers, ...asked }, readyIds, { hosts, otherHosts }, lapses] = await Promise.all([
    readNowRequests(ctx, inProject, query.pages || 1),
    reviewQueue(ctx, inView),
    hostsByOwner(ctx),
    listOpenLapses(ctx, { project: project?.name, limit: SHOWN_LAPSES }),
  ]);
  const listed = [...queue, ...undelivered];
  const alsoIds = listed.map(({ runId }) => runId);
  const { byId, shown, all, overflows, ...cut } = await readRunLists(ctx, conditions, { readyIds, alsoIds, lastVisit });
  const whose = shows === "mine" ? ctx.caller.id : null;
  const allIds = all.map(({ id }) => id);
  const totals = await (overflows
    ? keptTotals(ctx, [project?.id, whose, finishedSince < now - DAY_MS && finishedSince], () =>
        totalsOf(ctx, [amongIds(runs.id, readyIds), ...Object.values(conditions)]),
      )
    : totalsOf(ctx, [amongIds(runs.id, allIds)]));
  const sorted = triage(shown, listed, withOthers);
  const failed = sorted.resting.filter((run) => failedUnseen(run, query.lastVisit));
  const stuckOrStopped = [...sorted.stuck, ...sorted.stopped].map(({ run }) => run.id);
  const isQueued = and(amongIds(directives.runId, stuckOrStopped), eq(directives.status, "queued"));
  const queued = stuckOrStopped.length > 0 ? await latestDirectives(ctx, isQueued, 100) : [];
  const withRuns = queue.flatMap((request) => {
    const run = byId.get(request.runId);
    return run ? [{ request, run, root: rootOf(run, byId) }] : [];
  });

  return {
    ...asked,
    now,
    cards: toCards(withRuns),
    sorted,
    /** Those of `sorted.resting` that have failed since the last visit. */
    failed,
    counts: {
      ...countPlaces(all, listed, withOthers),
      undelivered: undelivered.filter(awaitsDecision).length,
      failed: failed.length,
    },
    undelivered: undelivered.map((request) => ({ ...request, runTitle: byId.get(request.runId)?.title })),
    readyCount: readyIds.length,
    totals,
    hosts,
    otherHosts,
    shows,
    lapses: lapses.items,
    /** For a run that is stuck or needs a reply, the latest directive that it does not have yet. */
    queued: new Map(queued.toReversed().map(({ runId, directive }) => [runId, directive.kind])),
    ...cut,
    projects: allProjects.map(({ name }) => name),
    project: project?.name ?? null,
    hasRemovableDemo: allProjects.some((one) => one.demo && mayRemoveDemo(ctx.caller, one)),
    isEmpty: all.length === 0 && lapses.items.length === 0 && !(await hasAnyRun(ctx)),
  };
}
