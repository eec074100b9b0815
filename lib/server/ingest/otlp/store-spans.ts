import type { SQL } from "drizzle-orm";
import { keepFirstFacts } from "@/lib/otlp/first-facts";
import type { InterpretedSpan } from "@/lib/otlp/interpret-span";
import { idPrefixOf } from "@/lib/otlp/names";
import { newTraceMemory, type TraceMemory } from "@/lib/otlp/trace-memory";
import { type TraceUpdate, translateSpans } from "@/lib/otlp/translate-spans";
import type { Agent } from "@/lib/server/context/caller";
import type { Context, Tx } from "@/lib/server/context/context";
import { moveDirectives } from "@/lib/server/directives/follow-runs";
import { transactSlice } from "@/lib/server/ingest/store-events";
import { moveNotices } from "@/lib/server/outbox/outbox";
import { moveRequests } from "@/lib/server/requests/follow-runs";
import { openRunOf } from "@/lib/server/runs/log/append";
import { mergeRuns } from "@/lib/server/runs/log/merge";
import { writeRuns } from "@/lib/server/runs/log/write";
import { groupBy } from "@/lib/values/group-by";
import { type EventDraft, readEvent } from "../read-event";
import { addEvents } from "../store-events";
import { lockMemories, storeMemories } from "./memories";

export interface SpansStored {
  /** One reason for each span that lost something. */
  errors: string[];
  warnings: string[];
}

const NO_RUN = "A log record needs a trace id, a conversation id or `loopwatch.run`, to say which run it is about.";

function readEvents(updates: (TraceUpdate & { trace: string })[], receivedAt: number) {
  const errors = new Map<string, string>();
  const warnings = new Set<string>();
  const drafts: EventDraft[] = [];
  let index = 0;
  for (const { events, spanOf, trace } of updates) {
    for (const event of events) {
      const reading = event.run ? readEvent(event, receivedAt, index) : { error: NO_RUN };
      index += 1;
      if ("error" in reading) errors.set(`${trace} ${spanOf.get(event)}`, reading.error);
      else {
        drafts.push(reading.draft);
        for (const warning of reading.warnings) warnings.add(warning);
      }
    }
  }
  return { drafts, outcome: { errors: [...errors.values()], warnings: [...warnings] } };
}

/** The spans' events, the keys that their traces have left for better ones, and single spans that change runs. */
function translateAll(groups: Map<string, InterpretedSpan[]>, memories: Map<string, TraceMemory>, receivedAt: number) {
  const translated = [...groups].flatMap(([trace, spans]) => {
    const memory = memories.get(trace);
    // Log records outside any trace have nothing to do with each other.
    if (!memory) return spans.map((read) => ({ ...translateSpans(newTraceMemory(""), [read]), trace, to: "" }));
    return [{ ...translateSpans(memory, spans), trace, to: memory.run }];
  });
  const moves = translated.flatMap(({ leftRuns, trace, to }) =>
    leftRuns.map((from) => ({ from, to, prefix: from === trace ? "" : idPrefixOf(trace) })),
  );
  const spanMoves = translated.flatMap(({ movedSpans, trace }) =>
    movedSpans.map(({ id, from, to }) => ({ from, to, prefix: `${idPrefixOf(trace)}${id}:` })),
  );
  return { ...readEvents(translated, receivedAt), moves, spanMoves };
}

async function handOver(tx: Tx, merged: SQL): Promise<void> {
  for (const move of [moveRequests, moveDirectives, moveNotices]) await move(tx, merged);
}

/** Stores one slice of a project's spans as events and folds them, in one transaction. */
export function storeSpans(ctx: Context<Agent>, spans: InterpretedSpan[], receivedAt: number): Promise<SpansStored> {
  const groups = groupBy(spans, ({ span }) => span.trace);
  const { projectId } = ctx.caller;
  return transactSlice(ctx, async (tx) => {
    const memories = await lockMemories(tx, projectId, [...groups.keys()].filter(Boolean));
    const { drafts, outcome, moves, spanMoves } = translateAll(groups, memories, receivedAt);
    await storeMemories(tx, projectId, memories);
    if (drafts.length === 0 && moves.length + spanMoves.length === 0) return outcome;

    const inUse = new Set([
      ...drafts.map(({ body }) => body.run),
      ...moves.map(({ to }) => to),
      ...spanMoves.flatMap(({ from, to }) => [from, to]),
    ]);
    await writeRuns(tx, projectId, [...inUse, ...moves.map(({ from }) => from)], async (open) => {
      keepFirstFacts(
        drafts.map(({ body }) => body),
        (key) => open.get(key)?.run.fold?.facts,
      );
      for (const round of [moves, spanMoves]) {
        const located = round.map((move) => ({
          ...move,
          from: openRunOf(open, move.from),
          to: openRunOf(open, move.to),
        }));
        await mergeRuns(tx, open, located, inUse, (merged) => handOver(tx, merged));
      }
      await addEvents(tx, open, drafts);
    });
    return outcome;
  });
}
