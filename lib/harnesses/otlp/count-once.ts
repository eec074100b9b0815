import { fitName } from "./names";
import type { ReadSpan } from "./read-meaning";
import type { Told } from "./trace-event";
import { ancestorsOf, type SpanMemory, spanIn, type TraceMemory } from "./trace-memory";

/** A streamed call that reports zeros knows nothing, and must not hide its parent's count. */
const hasUsage = (read: ReadSpan) =>
  Boolean(read.inputTokens || read.outputTokens || read.cacheReadTokens || read.cacheWriteTokens || read.costUsd);

/**
 * Whether the span's tokens repeat those of spans below it. A model call's own do not when a tool or an agent lies
 * between: Google ADK puts a subagent's calls under the call that started it.
 */
export const repeatsOthers = (span: SpanMemory) =>
  span.below === "near" || (span.below === "far" && span.kind !== "model");

/** Marks the spans above this one, as far as they are known. The rest are marked when the missing link arrives. */
export function markAncestors(memory: TraceMemory, read: ReadSpan): void {
  let span = spanIn(memory, read.span.id);
  let below = hasUsage(read) ? "near" : span.below;
  if (!below) return;
  for (const above of ancestorsOf(memory, span)) {
    if (span.kind === "tool" || span.kind === "node") below = "far";
    if (above.below === "near" || above.below === below) return;
    above.below = below;
    span = above;
  }
}

/** The span's usage, unless it is counted further down. */
export function usageOf(memory: TraceMemory, read: ReadSpan): Told[] {
  const { span, model, response, inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, costUsd } = read;
  const remembered = spanIn(memory, span.id);
  if (!hasUsage(read) || repeatsOthers(remembered)) return [];
  // Two instrumentations may tell one call side by side. The count guards against servers that reuse response ids.
  const call = response ? fitName(`${response}/${inputTokens ?? 0}`) : `${span.trace}:${span.id}`;
  remembered.counted = { call, at: span.end };
  const tokens = { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, costUsd };
  return [{ type: "usage", part: "usage", at: span.end, call, model: model && fitName(model), ...tokens }];
}

/** A parent that came before its children was counted. A later, empty `usage` for its call takes that back. */
export function takeBack(memory: TraceMemory): { id: string; told: Told }[] {
  const counted = Object.entries(memory.spans).filter(([, span]) => span.counted);
  const standing = new Set(counted.flatMap(([, span]) => (repeatsOthers(span) ? [] : [span.counted?.call])));
  return counted.flatMap(([id, span]) => {
    const usage = span.counted;
    if (!usage || !repeatsOthers(span)) return [];
    span.counted = undefined;
    return standing.has(usage.call) ? [] : [{ id, told: { type: "usage", part: "recount", seq: 1, ...usage } }];
  });
}
