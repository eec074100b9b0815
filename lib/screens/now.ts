import { and, eq, gt, inArray, isNull, or, type SQL, sql } from "drizzle-orm";
import { db } from "@/db/database";
import { projects } from "@/db/schema/access";
import { directives, requests } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import type { Person } from "@/lib/access/caller";
import { listHosts } from "@/lib/hosts/read";
import { rootOf, triage } from "@/lib/protocol/present/triage";
import { selectRequests } from "@/lib/requests/read";
import { selectRuns } from "@/lib/runs/read";
import { listOpenLapses } from "@/lib/schedules/lapses";
import { toShown } from "./asked";
import { latestDirectives, unreachableAmong } from "./directives";

const SHOWN = { requests: 40, undelivered: 10, runsPerState: 60, finished: 8, lapses: 20 };
/** A closed request keeps its place this long, so that the person sees what became of it. */
const LINGER_MS = 20_000;
const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

const isPending = eq(requests.status, "pending");

export const countPending = () => db().$count(requests, isPending);

async function readRequests(person: Person, inProject: SQL | undefined, now: number) {
  const select = async (where: SQL | undefined, limit: number, newestFirst = false) =>
    toShown(await selectRequests(person, { where: and(inProject, where), limit, newestFirst }));
  const closedWithin = (ms: number) => gt(requests.closedAt, new Date(now - ms));
  const byPerson = sql`${requests.decision} -> 'by' ->> 'kind' = 'person'`;
  const inProjectRuns = db().select({ id: runs.id }).from(runs).where(inProject);
  const [pending, lingering, unconfirmed, pendingCount] = await Promise.all([
    select(isPending, SHOWN.requests),
    select(and(closedWithin(LINGER_MS), or(byPerson, isNull(requests.decision))), SHOWN.requests),
    select(
      and(closedWithin(HOUR_MS), byPerson, or(isNull(requests.deliveredAt), eq(requests.applied, false))),
      SHOWN.undelivered,
      true,
    ),
    db().$count(requests, and(isPending, inProject && inArray(requests.runId, inProjectRuns))),
  ]);
  // One that was decided between two of these reads is in both.
  const cards = new Map([...pending, ...lingering].map((request) => [request.id, request]));
  return {
    pendingCount,
    cards: [...cards.values()].sort((a, b) => a.createdAt.localeCompare(b.createdAt) || a.id.localeCompare(b.id)),
    undelivered: unconfirmed.filter(({ id }) => !cards.has(id)),
  };
}

/** Everything on the Now screen. Each list is capped by itself, so that busy runs cannot crowd out a stuck one. */
export async function readNow(person: Person, query: { project?: string; lastVisit?: number }) {
  const now = Date.now();
  const allProjects = await db()
    .select({ id: projects.id, name: projects.name, demo: projects.demo })
    .from(projects)
    .orderBy(projects.name);
  const project = allProjects.find(({ name }) => name === query.project);
  const inProject = project && eq(runs.projectId, project.id);
  const select = async (where: SQL | undefined, limit: number) =>
    (await selectRuns(person, { where, limit, openFindingsOnly: true })).map(({ run }) => run);
  const watched = (state: typeof runs.$inferSelect.state, where?: SQL, limit = SHOWN.runsPerState) =>
    select(and(inProject, eq(runs.watched, true), eq(runs.state, state), where), limit);
  const activeSince = (at: number) => gt(runs.activeAt, new Date(at));
  const idleForPerson = sql`${runs.summary} -> 'idle' ->> 'reason' = 'needs_person'`;
  const finishedSince = Math.min(query.lastVisit ?? now, now - DAY_MS);

  const [asked, hosts, lapses, anyRun, finished, ...going] = await Promise.all([
    readRequests(person, inProject, now),
    listHosts(),
    listOpenLapses({ project: project?.name, limit: SHOWN.lapses }),
    db().select({ id: runs.id }).from(runs).limit(1),
    watched("finished", and(isNull(runs.parentId), activeSince(finishedSince)), SHOWN.finished),
    watched("stuck"),
    watched("waiting"),
    watched("paused"),
    watched("working"),
    watched("idle", or(activeSince(now - DAY_MS), idleForPerson)),
  ]);
  const byId = new Map(going.flat().map((run) => [run.id, run]));
  const sorted = triage([...byId.values()], asked.cards);
  const missing = asked.cards.map(({ runId }) => runId).filter((id) => !byId.has(id));
  const troubled = [...sorted.stuck, ...sorted.stopped].map(({ run }) => run.id);
  const [askers, sent, unreachable] = await Promise.all([
    missing.length > 0 ? select(amongIds(runs.id, missing), missing.length) : [],
    latestDirectives(and(amongIds(directives.runId, troubled), gt(directives.createdAt, new Date(now - DAY_MS))), 100),
    unreachableAmong(troubled),
  ]);
  for (const run of askers) byId.set(run.id, run);

  return {
    ...asked,
    now,
    cards: asked.cards.flatMap((request) => {
      const run = byId.get(request.runId);
      return run ? [{ request, run, root: rootOf(run, byId) }] : [];
    }),
    sorted,
    hosts,
    lapses: lapses.items,
    finished,
    /** Each troubled run's latest directive. */
    directives: new Map(sent.toReversed().map(({ runId, directive }) => [runId, directive])),
    unreachable,
    capped: going.some(({ length }) => length === SHOWN.runsPerState),
    projects: allProjects.map(({ name }) => name),
    project: project?.name ?? null,
    hasDemo: allProjects.some(({ demo }) => demo),
    isEmpty: anyRun.length === 0 && lapses.items.length === 0,
  };
}
