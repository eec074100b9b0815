import { and, eq, inArray, notInArray, or, type SQL, sql } from "drizzle-orm";
import { db } from "@/db/database";
import { runLog } from "@/db/schema/runs";
import type { Person } from "@/lib/access/caller";
import type { LogEntry } from "@/lib/diagnosis/log";
import { relatedTo } from "@/lib/history/related";
import { foldRepeats } from "@/lib/protocol/present/fold-repeats";
import { itemOf } from "@/lib/protocol/present/timeline";
import type { TimelineFilter, TimelinePage, TimelineQuery } from "@/lib/protocol/present/timeline-query";
import type { Run } from "@/lib/protocol/runs";
import { comparePlace, readEntries } from "@/lib/runs/log/entries";

const PAGE = 60;
/** A failure is read from a step's output, so that filter looks through more entries than it shows. */
const SEARCHED = 300;

const BOOKKEEPING = [
  "heartbeat",
  "usage",
  "receipt",
  "tool.started",
  "clock",
  "descendant.edited",
  "directive.applied",
];
const ofType = (...types: string[]) => inArray(runLog.type, types);

const FILTERS: Record<TimelineFilter, SQL> = {
  // That a node ended well is plain from the next one's start.
  all: sql`${notInArray(runLog.type, BOOKKEEPING)} and (${runLog.type} <> 'node.finished' or ${runLog.body} ->> 'ok' = 'false')`,
  failures: ofType("tool.finished", "verdict", "node.finished"),
  messages: ofType("message"),
  people: ofType(
    "request.opened",
    "request.closed",
    "directive.sent",
    "finding.dismissed",
    "verdict.marked_wrong",
    "run.closed",
  ),
};

/** Some harnesses give a call's input only when it starts. */
async function withInputs(runId: string, entries: LogEntry[]): Promise<LogEntry[]> {
  const callOf = ({ body }: LogEntry) => ("call" in body && typeof body.call === "string" ? body.call : null);
  const lacks = (entry: LogEntry) => entry.body.type === "tool.finished" && !("input" in entry.body);
  const calls = entries.filter(lacks).flatMap((entry) => callOf(entry) ?? []);
  if (calls.length === 0) return entries;
  const where = and(ofType("tool.started"), inArray(sql`${runLog.body} ->> 'call'`, calls));
  const starts = await readEntries(db(), runId, {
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

async function whereOf(run: Run, { show, from, evidence }: TimelineQuery): Promise<SQL | undefined> {
  const cited = run.findings.find(({ id }) => id === evidence)?.evidence;
  if (cited) return inArray(runLog.id, cited);
  const shown = and(FILTERS[show], eq(runLog.superseded, false));
  const [start] = from ? await readEntries(db(), run.id, { after: null, limit: 1, where: eq(runLog.id, from) }) : [];
  return start ? and(comparePlace(runLog, "<=", start), or(shown, eq(runLog.id, start.id))) : shown;
}

/** One page of a run's log in words, newest first. It costs the same however long the run is. */
export async function readTimeline(person: Person, run: Run, query: TimelineQuery): Promise<TimelinePage> {
  const onlyFailures = query.show === "failures" && !query.evidence;
  const limit = onlyFailures ? SEARCHED : PAGE;
  const where = await whereOf(run, query);
  const read = await readEntries(db(), run.id, { after: null, newestFirst: true, limit: limit + 1, where });
  const entries = await withInputs(run.id, read.slice(0, limit));
  const related = await relatedTo(person, entries);
  const found = entries
    .flatMap((entry) => itemOf(entry, related) ?? [])
    .filter(({ failed }) => failed || !onlyFailures);
  const items = found.slice(0, PAGE).toReversed();
  // What the person came to see stays unfolded.
  const apart = query.evidence ? items.splice(0) : query.open ? items.splice(-1) : [];
  const repeats = [...foldRepeats(items), ...apart.map((item) => ({ items: [item], period: 1, times: 1 }))];
  return { repeats: repeats.toReversed(), older: (found[PAGE] ?? read[limit])?.id ?? null };
}
