import { and, eq, inArray, notInArray, or, type SQL, sql } from "drizzle-orm";
import { runLog, runs } from "@/db/schema/runs";
import type { LogEntry } from "@/lib/core/log";
import { openCallsOf } from "@/lib/core/state/activity";
import { foldRepeats } from "@/lib/present/fold-repeats";
import { type CallsWithoutResult, timelineEntryOf } from "@/lib/present/timeline";
import type { TimelineFilter, TimelinePage, TimelineQuery } from "@/lib/present/timeline-query";
import { SOURCES } from "@/lib/protocol/events";
import type { Run } from "@/lib/protocol/runs";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { relatedTo } from "@/lib/server/history/related";
import { comparePlace, readEntries } from "@/lib/server/runs/entries";
import { listItems } from "@/lib/server/runs/items";

const PAGE = 60;
/** A failure is read from a step's output, so that filter looks through more entries than it shows. */
const SEARCHED = 300;

const BOOKKEEPING = [
  "run.started",
  "heartbeat",
  "usage",
  "receipt",
  "clock",
  "descendant.edited",
  "descendant.checked",
  "errors.recurred",
  "patch.read",
  "directive.applied",
  "review.wanted",
];
const ofType = (...types: string[]) => inArray(runLog.type, types);

/** How far after a call's start to look for a result that names no call, and is paired by its tool. */
const PAIRED_WITHIN = 100;

// A result is looked up by its `supersedeKey`, which has an index.
const resultKeys = SOURCES.map((source) => sql`${`tool.finished ${source} `}::text || (${runLog}.body ->> 'call')`);
/** Whether a `tool.started` has its result in the log. */
const hasResult = sql`(exists (
    select from ${runLog} as result
    where result.run_id = ${runLog}.run_id and not result.superseded and result.supersede_key in (${sql.join(resultKeys, sql`, `)})
  ) or exists (
    select from (
      select type, supersede_key, body from ${runLog} as later
      where later.run_id = ${runLog}.run_id and (later.at, later.seq, later.n) > (${runLog}.at, ${runLog}.seq, ${runLog}.n)
      order by later.at, later.seq, later.n limit ${PAIRED_WITHIN}) as result
    where result.type = 'tool.finished' and result.supersede_key is null and result.body ->> 'tool' = ${runLog}.body ->> 'tool'))`;

const FILTERS: Record<TimelineFilter, SQL> = {
  // That a node ended well is plain from the next one's start, and a call's result says all that its start does.
  all: sql`${notInArray(runLog.type, BOOKKEEPING)} and (${runLog.type} <> 'node.finished' or ${runLog.body} ->> 'ok' = 'false')
    and (${runLog.type} <> 'tool.started' or not ${hasResult})`,
  failures: ofType("tool.finished", "verdict", "node.finished"),
  messages: ofType("message"),
  people: ofType(
    "request.opened",
    "request.closed",
    "directive.sent",
    "finding.dismissed",
    "finding.restored",
    "run.marked",
    "verdict.marked_wrong",
    "run.closed",
    "review.recorded",
    "run.renamed",
  ),
};

/** Some harnesses give a call's input only when it starts. */
async function withInputs(ctx: Context, runId: string, entries: LogEntry[]): Promise<LogEntry[]> {
  const callOf = ({ body }: LogEntry) => ("call" in body && typeof body.call === "string" ? body.call : null);
  const lacks = (entry: LogEntry) => entry.body.type === "tool.finished" && !("input" in entry.body);
  const calls = entries.filter(lacks).flatMap((entry) => callOf(entry) ?? []);
  if (calls.length === 0) return entries;
  const where = and(ofType("tool.started"), inArray(sql`${runLog.body} ->> 'call'`, calls));
  const starts = await readEntries(ctx, runId, {
    after: entries[0] ?? null,
    newestFirst: true,
    limit: calls.length,
    where,
  });
  const inputs = new Map(starts.map((start) => [callOf(start), "input" in start.body ? start.body.input : undefined]));
  return entries.map((entry) =>
    entry.origin === "event" && lacks(entry)
      ? { ...entry, body: { ...entry.body, input: inputs.get(callOf(entry)) } }
      : entry,
  );
}

async function callsWithoutResult(ctx: Context, runId: string, entries: LogEntry[]): Promise<CallsWithoutResult> {
  const ids = entries.filter(({ body }) => body.type === "tool.started").map(({ id }) => id);
  if (ids.length === 0) return new Map();
  const where = and(inArray(runLog.id, ids), sql`not ${hasResult}`);
  const [starts, [stored]] = await Promise.all([
    readEntries(ctx, runId, { after: null, limit: ids.length, where }),
    ctx.db
      .select({ fold: runs.fold })
      .from(runs)
      .where(and(projectInScope(ctx, runs.projectId), eq(runs.id, runId))),
  ]);
  const open = stored?.fold ? openCallsOf(stored.fold).map(({ since }) => since.id) : [];
  return new Map(starts.map(({ id }) => [id, open.includes(id) ? "open" : "ended"]));
}

async function whereOf(ctx: Context, run: Run, { show, from, evidence }: TimelineQuery): Promise<SQL | undefined> {
  const cited = run.findings.find(({ id }) => id === evidence)?.evidence;
  if (cited) return inArray(runLog.id, cited);
  const shown = and(FILTERS[show], eq(runLog.superseded, false));
  const [start] = from ? await readEntries(ctx, run.id, { after: null, limit: 1, where: eq(runLog.id, from) }) : [];
  return start ? and(comparePlace(runLog, "<=", start), or(shown, eq(runLog.id, start.id))) : shown;
}

export async function hasActivity(ctx: Context, runId: string): Promise<boolean> {
  const where = notInArray(runLog.type, BOOKKEEPING);
  return (await readEntries(ctx, runId, { after: null, limit: 1, where })).length > 0;
}

/** One page of a run's log in words, newest first. It costs the same however long the run is. */
export async function readTimeline(ctx: Context<Person>, run: Run, query: TimelineQuery): Promise<TimelinePage> {
  const onlyFailures = query.show === "failures" && !query.evidence;
  const limit = onlyFailures ? SEARCHED : PAGE;
  const where = await whereOf(ctx, run, query);
  const read = await readEntries(ctx, run.id, { after: null, newestFirst: true, limit: limit + 1, where });
  const entries = await withInputs(ctx, run.id, read.slice(0, limit));
  const [related, calls, plan] = await Promise.all([
    relatedTo(ctx, entries),
    callsWithoutResult(ctx, run.id, entries),
    entries.some(({ body }) => body.type === "item" && !("title" in body)) ? listItems(ctx, run.id) : [],
  ]);
  const itemTitles = new Map(plan.map(({ item, title }) => [item, title]));
  const around = { ...related, calls, itemTitles, folder: run.folder, repo: run.repo };
  const found = entries
    .flatMap((entry) => timelineEntryOf(entry, around) ?? [])
    .filter(({ failed }) => failed || !onlyFailures);
  const items = found.slice(0, PAGE).toReversed();
  // What the person came to see stays unfolded.
  const apart = query.evidence ? items.splice(0) : query.open ? items.splice(-1) : [];
  const repeats = [...foldRepeats(items), ...apart.map((item) => ({ items: [item], period: 1, times: 1 }))];
  return { repeats: repeats.toReversed(), older: (found[PAGE] ?? read[limit])?.id ?? null };
}
