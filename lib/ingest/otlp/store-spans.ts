import { transact } from "@/db/transact";
import { keepFirstFacts } from "@/lib/harnesses/otlp/first-facts";
import { idPrefixOf } from "@/lib/harnesses/otlp/names";
import type { ReadSpan } from "@/lib/harnesses/otlp/read-meaning";
import { tellTrace } from "@/lib/harnesses/otlp/tell-trace";
import { newTraceMemory, type TraceMemory } from "@/lib/harnesses/otlp/trace-memory";
import { mergeRuns } from "@/lib/runs/merge";
import { type EventDraft, readEvent } from "../read-event";
import { addEvents, advanceFor, openRuns } from "../store-events";
import { lockMemories, storeMemories } from "./memories";

export interface SpansStored {
  /** One reason for each span that lost something. */
  errors: string[];
  warnings: string[];
  unsettled: string[];
}

const NO_RUN = "A log record needs a trace id, a conversation id or `loopwatch.run`, to say which run it is about.";

function groupByTrace(spans: ReadSpan[]): Map<string, ReadSpan[]> {
  const groups = new Map<string, ReadSpan[]>();
  for (const read of spans) {
    const group = groups.get(read.span.trace) ?? [];
    group.push(read);
    groups.set(read.span.trace, group);
  }
  return groups;
}

/** The spans' events, the keys that their traces have left for better ones, and single spans that change runs. */
function tellAll(groups: Map<string, ReadSpan[]>, memories: Map<string, TraceMemory>) {
  const news = [...groups].flatMap(([trace, spans]) => {
    const memory = memories.get(trace);
    // Log records outside any trace have nothing to do with each other.
    if (!memory) return spans.map((read) => ({ ...tellTrace(newTraceMemory(""), [read]), trace, to: "" }));
    return [{ ...tellTrace(memory, spans), trace, to: memory.run }];
  });
  const moves = news.flatMap(({ leftRuns, trace, to }) =>
    leftRuns.map((from) => ({ from, to, prefix: from === trace ? "" : idPrefixOf(trace) })),
  );
  const spanMoves = news.flatMap(({ movedSpans, trace }) =>
    movedSpans.map(({ id, from, to }) => ({ from, to, prefix: `${idPrefixOf(trace)}${id}:` })),
  );
  return { events: news.flatMap(({ events }) => events), moves, spanMoves };
}

/** Stores one slice of a project's spans as events and folds them, in one transaction. */
export function storeSpans(projectId: string, spans: ReadSpan[], receivedAt: number): Promise<SpansStored> {
  const groups = groupByTrace(spans);
  return transact("ingest", async (tx) => {
    const memories = await lockMemories(tx, projectId, [...groups.keys()].filter(Boolean));
    const { events, moves, spanMoves } = tellAll(groups, memories);
    await storeMemories(tx, projectId, memories);

    const errors = new Map<string, string>();
    const warnings = new Set<string>();
    const drafts: EventDraft[] = [];
    for (const [index, event] of events.entries()) {
      const reading = event.run ? readEvent(event, receivedAt, index) : { error: NO_RUN };
      if ("error" in reading) errors.set(event.id.slice(0, event.id.lastIndexOf(":")), reading.error);
      else {
        drafts.push(reading.draft);
        for (const warning of reading.warnings) warnings.add(warning);
      }
    }
    const told = { errors: [...errors.values()], warnings: [...warnings] };
    if (drafts.length === 0 && moves.length + spanMoves.length === 0) return { ...told, unsettled: [] };

    const inUse = new Set([
      ...drafts.map(({ body }) => body.run),
      ...moves.map(({ to }) => to),
      ...spanMoves.flatMap(({ from, to }) => [from, to]),
    ]);
    const open = await openRuns(tx, projectId, [...inUse, ...moves.map(({ from }) => from)]);
    keepFirstFacts(
      drafts.map(({ body }) => body),
      (key) => open.get(key)?.run.fold?.facts,
    );
    for (const round of [moves, spanMoves]) {
      const located = round.map((move) => ({
        ...move,
        from: advanceFor(open, move.from),
        to: advanceFor(open, move.to),
      }));
      for (const { run } of await mergeRuns(tx, located, inUse)) open.delete(run.key);
    }
    return { ...told, unsettled: (await addEvents(tx, projectId, open, drafts)).unsettled };
  });
}
