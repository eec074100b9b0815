import type { InterpretedSpan } from "./interpret-span";
import { fitName } from "./names";
import { ancestorsOf, spanIn, type TraceMemory } from "./trace-memory";

const MAX_OTHER_RUNS = 100;

/**
 * Gives the trace the best key that these spans offer, earliest first, if that beats the one that it has. Returns the
 * runs that hold its events under a lesser key.
 */
export function improveKey(memory: TraceMemory, spans: InterpretedSpan[]): string[] {
  if (memory.keyedBy === "run") return [];
  const chosen = spans.find(({ run }) => run)?.run;
  const conversation = memory.keyedBy === "trace" ? spans.find((read) => read.conversation)?.conversation : undefined;
  const better = chosen ?? conversation;
  if (!better) return [];
  const before = memory.told.opened ? [memory.run, ...memory.otherRuns] : [];
  memory.run = fitName(better);
  memory.keyedBy = chosen ? "run" : "conversation";
  memory.otherRuns = [];
  for (const span of Object.values(memory.spans)) [span.run, span.keyed] = [undefined, undefined];
  return before.filter((key) => key !== memory.run);
}

/** A span whose events were stored in one run, and belong in another. */
export type MovedSpan = { id: string; from: string; to: string };

/**
 * One trace can hold several conversations. A span goes with its own key, else with the nearest above it. A parent
 * often arrives after its children, so this returns the earlier spans that must move to its run.
 */
export function placeSpans(memory: TraceMemory, fresh: InterpretedSpan[]): MovedSpan[] {
  for (const read of fresh) {
    const own = memory.keyedBy === "run" ? read.run : read.conversation;
    if (!own) continue;
    const [span, key] = [spanIn(memory, read.span.id), fitName(own)];
    span.keyed = true;
    if (key === memory.run) continue;
    span.run = key;
    if (memory.otherRuns.length < MAX_OTHER_RUNS && !memory.otherRuns.includes(key)) memory.otherRuns.push(key);
  }
  if (memory.otherRuns.length === 0) return [];
  return Object.entries(memory.spans).flatMap(([id, span]) => {
    if (span.keyed || !span.seen) return [];
    const nearest = [...ancestorsOf(memory, span)].find(({ keyed }) => keyed);
    if (!nearest || nearest.run === span.run) return [];
    const move = { id, from: span.run ?? memory.run, to: nearest.run ?? memory.run };
    span.run = nearest.run;
    return span.told ? [move] : [];
  });
}
