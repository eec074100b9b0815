import { and, desc, eq, inArray, lte, type SQL, sql } from "drizzle-orm";
import { projects } from "@/db/schema/access";
import { directives, requests } from "@/db/schema/requests";
import { runs, verdicts } from "@/db/schema/runs";
import { mayHaveChanged, type WorkMemory } from "@/lib/core/state/work";
import { placeInQueue } from "@/lib/present/review";
import { hasChecks } from "@/lib/present/run-row";
import type { RunTab } from "@/lib/present/run-tabs";
import type { Source } from "@/lib/protocol/events";
import type { Run } from "@/lib/protocol/runs";
import { listChangedFiles } from "@/lib/server/changes/read";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { projectInScope, runInScope } from "@/lib/server/context/scope";
import { readDecisions, readEffects } from "@/lib/server/history/record";
import { getLimits } from "@/lib/server/limits/set";
import { mutingOf } from "@/lib/server/notify/mute";
import { runsShownTo } from "@/lib/server/owners/mine";
import { selectRequests } from "@/lib/server/requests/read";
import { latestReview, reviewQueue } from "@/lib/server/reviews/read";
import { listClaims } from "@/lib/server/runs/claims";
import { hasReported } from "@/lib/server/runs/has-reported";
import { listItems } from "@/lib/server/runs/items";
import { getRun } from "@/lib/server/runs/read";
import { markerOf, readMarks } from "@/lib/server/runs/wrong-verdicts";
import { familyCost } from "@/lib/server/spend/family-cost";
import { readContext } from "./context-use";
import { latestDirectives } from "./directives";
import { readFamily } from "./family";
import { readLastWords } from "./last-words";
import { hasActivity } from "./timeline";
import { readUndelivered } from "./undelivered";

const SHOWN = { rounds: 8, verdicts: 48, requests: 10, directives: 5, children: 20, effects: 20, decisions: 8 };

/** A page of verdicts that ends at a place in the log, and where the page before it ends. */
async function readRounds(ctx: Context, runId: string, upTo?: number, where?: SQL) {
  const rows = await ctx.db
    .select()
    .from(verdicts)
    .where(
      and(
        runInScope(ctx, verdicts.runId),
        eq(verdicts.runId, runId),
        upTo === undefined ? undefined : lte(verdicts.position, upTo),
        where,
      ),
    )
    .orderBy(desc(verdicts.position))
    .limit(SHOWN.verdicts + 1);
  const rounds = [...new Set(rows.map(({ verdict }) => verdict.round))].slice(0, SHOWN.rounds);
  const page = rows
    .slice(0, SHOWN.verdicts)
    .filter(({ verdict }) => rounds.includes(verdict.round))
    .toReversed();
  const withMark = markerOf(page.length > 0 ? await readMarks(ctx, runId) : []);
  return { verdicts: page.map(({ verdict }) => withMark(verdict)), earlier: rows[page.length]?.position ?? null };
}

/** False for a run that is only named as a parent. */
export async function hasRunReported(ctx: Context, id: string): Promise<boolean> {
  return (await ctx.db.$count(runs, and(projectInScope(ctx, runs.projectId), eq(runs.id, id), hasReported))) > 0;
}

async function readParent(ctx: Context, { parentId }: Run): Promise<Run | null> {
  return parentId && (await hasRunReported(ctx, parentId)) ? getRun(ctx, parentId) : null;
}

/** How the run reports, whether it asked to be reviewed, and whether it may have changes. None is in its summary. */
async function readFoldFacts(ctx: Context, runId: string) {
  const [row] = await ctx.db
    .select({
      sources: sql<Source[] | null>`${runs.fold} -> 'sources'`,
      review: sql<string | null>`${runs.fold} -> 'facts' ->> 'review'`,
      work: sql<WorkMemory | null>`${runs.fold} -> 'work'`,
    })
    .from(runs)
    .where(and(projectInScope(ctx, runs.projectId), eq(runs.id, runId)));
  const sources = row?.sources ?? [];
  return {
    live: sources.length === 0 || sources.includes("live"),
    imported: sources.length > 0 && sources.every((source) => source === "import"),
    asksForReview: row?.review === "true",
    mayHaveChanges: Boolean(row?.work && mayHaveChanged(row.work)),
  };
}

async function latestVerdict(ctx: Context, runId: string) {
  const [row] = await ctx.db
    .select({ verdict: verdicts.verdict })
    .from(verdicts)
    .where(and(runInScope(ctx, verdicts.runId), eq(verdicts.runId, runId)))
    .orderBy(desc(verdicts.position))
    .limit(1);
  return row?.verdict;
}

/** What every tab shows: the header and the bar. `filter` is the project that Now was narrowed to. */
export async function readRunFrame(ctx: Context<Person>, run: Run, filter?: string) {
  const inFilter = inArray(
    runs.projectId,
    ctx.db
      .select({ id: projects.id })
      .from(projects)
      .where(and(projectInScope(ctx, projects.id), eq(projects.name, run.project))),
  );
  const [{ asksForReview, mayHaveChanges, ...reach }, parent, sent, verdict, active, queue, review, cost, undelivered] =
    await Promise.all([
      readFoldFacts(ctx, run.id),
      readParent(ctx, run),
      latestDirectives(ctx, eq(directives.runId, run.id), SHOWN.directives),
      latestVerdict(ctx, run.id),
      hasActivity(ctx, run.id),
      reviewQueue(ctx, and(runsShownTo(ctx.caller.id), filter === run.project ? inFilter : undefined)),
      latestReview(ctx, run.id),
      familyCost(ctx, run),
      readUndelivered(ctx, [run]),
    ]);
  const hasChanges = Boolean(run.changes?.files);
  const tabs: (RunTab | false)[] = [
    "summary",
    hasChanges && "changes",
    (verdict !== undefined || hasChecks(run)) && "checks",
    active && "activity",
  ];
  return {
    ...{ ...reach, parent, verdict, cost },
    undelivered: undelivered.requests,
    isHeldUp: undelivered.heldUp.has(run.id),
    review: review && { ...review, mine: review.byId === ctx.caller.id },
    tabs: tabs.flatMap((tab) => tab || []),
    changesUnknown: mayHaveChanges && !hasChanges,
    isReviewable: mayHaveChanges || asksForReview || run.review.status !== "none",
    queue: placeInQueue(queue, run.id),
    directives: sent.map(({ directive }) => directive),
  };
}
export type RunFrame = Awaited<ReturnType<typeof readRunFrame>>;

const isOnWholeWork = sql`${verdicts.verdict} ->> 'subject' is null`;
const isReported = sql`${verdicts.verdict} ->> 'derived' = 'false'`;

/** The agent's own runs count only where nobody else has checked. */
async function readProofVerdicts(ctx: Context, runId: string) {
  const reported = await readRounds(ctx, runId, undefined, and(isOnWholeWork, isReported));
  return (reported.verdicts.length > 0 ? reported : await readRounds(ctx, runId, undefined, isOnWholeWork)).verdicts;
}

export const readChildren = (ctx: Context<Person>, run: Run) => readFamily(ctx, run.id, SHOWN.children);

export async function readSummary(ctx: Context<Person>, run: Run) {
  const pending = and(eq(requests.runId, run.id), eq(requests.status, "pending"));
  const [asked, verdicts, claims, words, files, items, family, record, limits, context, muting] = await Promise.all([
    selectRequests(ctx, { where: pending, limit: SHOWN.requests }),
    readProofVerdicts(ctx, run.id),
    // Only for its counts.
    listClaims(ctx, run.id, 1),
    readLastWords(ctx, run.id),
    listChangedFiles(ctx, run),
    run.plan ? listItems(ctx, run.id) : [],
    readChildren(ctx, run),
    readEffects(ctx, run.id, SHOWN.effects),
    getLimits(ctx, run.id),
    readContext(ctx, run),
    mutingOf(ctx, run.id),
  ]);
  return {
    pending: asked.map(({ request }) => request),
    verdicts,
    claims,
    words,
    files,
    items,
    family,
    record,
    limits,
    context,
    muting,
  };
}

/** `roundsUpTo` ends an earlier page of rounds. */
export async function readChecks(ctx: Context<Person>, run: Run, roundsUpTo?: number) {
  const [rounds, claims] = await Promise.all([readRounds(ctx, run.id, roundsUpTo), listClaims(ctx, run.id)]);
  return { ...rounds, claims };
}

export const readRunDecisions = (ctx: Context<Person>, run: Run) => readDecisions(ctx, run.id, SHOWN.decisions);
