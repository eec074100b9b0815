import { detectorOf } from "@/lib/core/detectors/all";
import { groupBy } from "@/lib/values/group-by";
import type { AgentRequest } from "../protocol/requests";
import type { Cost, Run } from "../protocol/runs";
import { plural } from "../text/format";
import { stuckFindingOf } from "./run";

/** What decides a run's place. */
export type Placed = Pick<Run, "id" | "parentId" | "state" | "idle" | "review"> &
  Partial<Pick<Run, "startedAt" | "lastEventAt">>;

/** A top-level run, and the member of its family that needs attention, which may be itself. */
export interface FlaggedRun<R = Run> {
  root: R;
  run: R;
  /** Other members in the same state. */
  others: number;
}

export interface Triage<R = Run> {
  stuck: FlaggedRun<R>[];
  silentHosts: { host: string; runs: R[] }[];
  stopped: FlaggedRun<R>[];
  /** Sent back to an agent that does not have it yet. */
  sentBack: R[];
  /** The one that has waited longest first. */
  ready: R[];
  /** Its requests were put to other people, so the reader has no card for it. */
  askedOthers: FlaggedRun<R>[];
  working: { run: R; children: number }[];
  /** Idle or finished, the latest first. */
  resting: R[];
}

const SILENT_TOGETHER = 3;

/** The topmost ancestor that has not finished. */
export function rootOf<R extends Placed>(run: R, byId: Map<string, R>): R {
  const line = new Set([run]);
  let root = run;
  for (let up = byId.get(run.parentId ?? ""); up && up.state !== "finished" && !line.has(up); ) {
    line.add(up);
    root = up;
    up = byId.get(up.parentId ?? "");
  }
  return root;
}

/** Its turn had ended when someone reviewed the work, which answers whatever it had stopped for. */
export const isReviewed = ({ review, idle }: Placed) =>
  (review.status === "accepted" || review.status === "sent_back") && idle !== null && idle.since <= (review.at ?? "");

export const needsReply = (run: Placed) =>
  run.state === "paused" ||
  (run.state === "idle" && !isReviewed(run) && ["needs_person", "unexplained"].includes(run.idle?.reason ?? ""));

export const awaitsSendBack = ({ review }: Placed) => review.status === "sent_back" && !review.deliveredAt;

/** The decision on a request that blocks its run has not reached the agent. */
export const awaitsDecision = ({ blocking, decision, deliveredAt }: AgentRequest) =>
  blocking && Boolean(decision) && !deliveredAt;

/** The run has done nothing since one of these decisions, which it does not have. */
export const standsStillFor = ({ lastEventAt }: Placed, undelivered: AgentRequest[] = []) =>
  undelivered.some(({ closedAt }) => (lastEventAt ?? "") <= (closedAt ?? ""));

const isStuck = (run: Placed) => run.state === "stuck" && !isReviewed(run);
const isResting = (run: Placed) =>
  (run.state === "idle" && !run.idle?.background) || (run.state === "stuck" && isReviewed(run));
const restingSince = ({ finishedAt, idle, lastEventAt }: Run) => finishedAt ?? idle?.since ?? lastEventAt ?? "";

function flag<R>(root: R, members: R[]): FlaggedRun<R> | null {
  const run = members.includes(root) ? root : members[0];
  return run ? { root, run, others: members.length - 1 } : null;
}

/** By start, which never changes, so that rows keep their places while agents report. */
const byStart = (a: Placed, b: Placed) =>
  (a.startedAt ?? "").localeCompare(b.startedAt ?? "") || a.id.localeCompare(b.id);

/**
 * Gives each run one place on the Now screen. A family shares a place, and a waiting one shows only as its request,
 * as does one that has done nothing since a decision that it does not have.
 * Work is reviewed run by run, so one that is ready or sent back has a place apart from its family.
 * `withOthers` has the ids of the runs that wait only for someone else.
 */
function place<R extends Placed>(runs: R[], requests: AgentRequest[], withOthers: Set<string>): Triage<R> {
  const asking = new Set(requests.filter((one) => one.status === "pending" && one.blocking).map((one) => one.runId));
  const isWaiting = ({ id, state }: R) => state === "waiting" || asking.has(id);
  const undelivered = groupBy(requests.filter(awaitsDecision), ({ runId }) => runId);
  const standsStill = (run: R) => standsStillFor(run, undelivered.get(run.id));
  const byReview = (a: R, b: R) => (a.review.at ?? "").localeCompare(b.review.at ?? "") || (a.id < b.id ? -1 : 1);
  const ready = runs.filter(({ review }) => review.status === "ready").sort(byReview);
  const sentBack = runs.filter((run) => awaitsSendBack(run) && !isStuck(run) && !isWaiting(run)).sort(byReview);
  const inReview = new Set([...ready, ...sentBack].map(({ id }) => id));
  const others = runs.filter(({ id }) => !inReview.has(id));
  const byId = new Map(others.map((run) => [run.id, run]));
  const unfinished = others.filter(({ state }) => state !== "finished").sort(byStart);
  const resting = others.filter(({ state, parentId }) => state === "finished" && !parentId);
  const sorted: Triage<R> = {
    stuck: [],
    silentHosts: [],
    stopped: [],
    sentBack,
    ready,
    askedOthers: [],
    working: [],
    resting,
  };
  for (const [root, family] of groupBy(unfinished, (run) => rootOf(run, byId))) {
    const stuck = flag(root, family.filter(isStuck));
    const stopped = flag(root, family.filter(needsReply));
    const waiting = flag(root, family.filter(isWaiting));
    if (stuck) sorted.stuck.push(stuck);
    else if (family.some((run) => isWaiting(run) && !withOthers.has(run.id))) continue;
    else if (stopped) sorted.stopped.push(stopped);
    else if (waiting) sorted.askedOthers.push(waiting);
    else if (family.some(standsStill) && family.every((run) => standsStill(run) || isResting(run))) continue;
    else if (!family.every(isResting)) sorted.working.push({ run: root, children: family.length - 1 });
    else if (!inReview.has(root.parentId ?? "")) resting.push(root);
  }
  return sorted;
}

/** The places of the runs that Now shows, with one notice for a machine on which many have gone silent. */
export function triage(runs: Run[], requests: AgentRequest[], withOthers = new Set<string>()): Triage {
  const sorted = place(runs, requests, withOthers);
  sorted.resting.sort((a, b) => restingSince(b).localeCompare(restingSince(a)));
  const silent = sorted.stuck.filter(({ run }) => isUnreachable(run));
  for (const [host, together] of groupBy(silent, ({ root, run }) => run.host ?? root.host)) {
    if (!host || together.length < SILENT_TOGETHER) continue;
    sorted.silentHosts.push({ host, runs: together.map(({ root }) => root) });
    sorted.stuck = sorted.stuck.filter((one) => !together.includes(one));
  }
  return sorted;
}

export function countPlaces(runs: Placed[], requests: AgentRequest[], withOthers = new Set<string>()) {
  const { stuck, stopped, sentBack, working } = place(runs, requests, withOthers);
  const paused = stopped.filter(({ run }) => run.state === "paused").length;
  return {
    stuck: stuck.length,
    asking: stopped.length - paused,
    paused,
    sentBack: sentBack.length,
    working: working.length,
  };
}

export const finishedAfter = ({ finishedAt }: Run, at: number) => Date.parse(finishedAt ?? "") > at;

/** A review of its work shows that someone knows. */
export const failedUnseen = (run: Run, lastVisit = 0) =>
  (run.outcome === "failed" || run.outcome === "gave_up") &&
  run.review.status === "none" &&
  finishedAfter(run, lastVisit);

type Counts = ReturnType<typeof countPlaces> &
  Record<"pending" | "undelivered" | "failed" | "ready" | "lapses", number>;

/**
 * The Now screen in one line. The counts are of all that there is, also of what the screen leaves out,
 * but for `failed`, which counts its list.
 * Only requests are "waiting", as on the badge of the tab and of the app's icon.
 */
export function headline(counts: Counts): string {
  const { pending, stuck, asking, paused, failed, working } = counts;
  const undelivered = counts.sentBack + counts.undelivered;
  const parts = [
    pending > 0 && `${pending} waiting`,
    stuck > 0 && `${stuck} stuck`,
    counts.ready > 0 && `${counts.ready} to review`,
    asking > 0 && `${plural(asking, "needs", "need")} a reply`,
    undelivered > 0 && `${undelivered} not delivered`,
    paused > 0 && `${paused} paused`,
    failed > 0 && `${failed} failed`,
    counts.lapses > 0 && `${plural(counts.lapses, "schedule")} went wrong`,
  ].filter(Boolean);
  const calm = working > 0 ? `Nothing needs you, ${working} working` : "Nothing needs you";
  // Keeps each count on one line with its word.
  return (parts.slice(0, 3).join(", ") || calm).replace(/(?<=\d| to) /g, "\u00a0");
}

export interface Totals {
  since: string;
  runs: number;
  /** Without time spent looping, as on Insights. */
  workMs: number;
  /** With their descendants'. It is also `partial` when a run reports no usage at all. */
  cost: Cost;
}

/** With a card and the headings, this many rows fill three screens of a phone. */
const ROWS = 14;
const LEAST_ROWS = 2;

/** How many rows of each list are in sight. Each has a few, and the rest go to the first lists that can use them. */
export function rowsInSight(lengths: number[]): number[] {
  const least = lengths.map((length) => Math.min(length, LEAST_ROWS));
  let left = Math.max(0, ROWS - least.reduce((sum, rows) => sum + rows, 0));
  return least.map((rows, at) => {
    const more = Math.min(left, (lengths[at] ?? 0) - rows);
    left -= more;
    return rows + more;
  });
}

/** Nothing is heard from the run, by the finding that it is stuck on. */
export function isUnreachable(run: Run): boolean {
  const finding = stuckFindingOf(run);
  return finding !== undefined && detectorOf(finding.reason).unreachable === true;
}
