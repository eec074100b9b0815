import { fitName } from "./names";
import type { ReadSpan } from "./read-meaning";
import { ancestorsOf, spanIn, type TraceMemory } from "./trace-memory";

const MAX_OTHER_RUNS = 100;

/**
 * Gives the trace the best key that these spans offer, earliest first, if that beats the one that it has. Returns the
 * runs that hold its events under a lesser key.
 */
export function improveKey(memory: TraceMemory, spans: ReadSpan[]): string[] {
  if (memory.keyedBy === "run") return [];
  const chosen = spans.find(({ run }) => run)?.run;
  const conversation = memory.keyedBy === "trace" ? spans.find((read) => read.conversation)?.conversation : undefined;
  const better = chosen ?? conversation;
  if (!better) return [];
  const before = memory.told.opened ? [memory.run, ...memory.otherRuns] : [];
  memory.run = fitName(better);
  memory.keyedBy = chosen ? "run" : "conversation";
  memory.otherRuns = [];
  for (const span of Object.values(memory.spans)) span.run = undefined;
  return before.filter((key) => key !== memory.run);
}

/** One trace can hold several conversations. A span goes with its own key, else with its parent. */
export function placeSpan(memory: TraceMemory, read: ReadSpan): void {
  const span = spanIn(memory, read.span.id);
  const own = memory.keyedBy === "run" ? read.run : read.conversation;
  const [parent] = ancestorsOf(memory, span);
  const key = own ? fitName(own) : parent?.run;
  if (!key || key === memory.run) return;
  span.run = key;
  if (memory.otherRuns.length < MAX_OTHER_RUNS && !memory.otherRuns.includes(key)) memory.otherRuns.push(key);
}
