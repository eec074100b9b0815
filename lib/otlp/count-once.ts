import type { InterpretedSpan } from "./interpret-span";
import { fitName } from "./names";
import type { UnstampedEvent } from "./trace-event";
import { ancestorsOf, type Measure, type SpanMemory, spanIn, type TraceMemory } from "./trace-memory";

/** Each is counted on its own, since one span of a call may know its tokens and another its price. */
const MEASURES: Measure[] = ["usage", "cost"];

/** Null when all are zero: a streamed call reports that when it has no figures, and must not hide its parent's. */
function figuresOf(read: InterpretedSpan, measure: Measure) {
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, costUsd } = read;
  const figures = measure === "cost" ? { costUsd } : { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens };
  return Object.values(figures).some(Boolean) ? figures : null;
}

/**
 * Whether the span's figures repeat those of spans below it. A model call's own do not when a tool or an agent lies
 * between: Google ADK puts a subagent's calls under the call that started it.
 */
export const repeatsOthers = ({ below, kind }: SpanMemory, measure: Measure = "usage") =>
  below?.[measure] === "near" || (below?.[measure] === "far" && kind !== "model");

/** Marks the spans above this one, as far as they are known. The rest are marked when the missing link arrives. */
export function markAncestors(memory: TraceMemory, read: InterpretedSpan): void {
  for (const measure of MEASURES) {
    let span = spanIn(memory, read.span.id);
    let below = figuresOf(read, measure) ? "near" : span.below?.[measure];
    if (!below) continue;
    for (const above of ancestorsOf(memory, span)) {
      if (span.kind === "tool" || span.kind === "node") below = "far";
      if (above.below?.[measure] === "near" || above.below?.[measure] === below) break;
      above.below = { ...above.below, [measure]: below };
      span = above;
    }
  }
}

/** The span's tokens and its cost, each unless it is counted further down. */
export function usageOf(memory: TraceMemory, read: InterpretedSpan): UnstampedEvent[] {
  const { span, model, response, inputTokens } = read;
  const remembered = spanIn(memory, span.id);
  // Two instrumentations may report the same call. The token count is in the name, since some servers reuse response ids.
  const name = response ? `${response}/${inputTokens ?? 0}` : `${span.trace}:${span.id}`;
  return MEASURES.flatMap((measure): UnstampedEvent[] => {
    const figures = figuresOf(read, measure);
    if (!figures || repeatsOthers(remembered, measure)) return [];
    const counted = { call: fitName(measure === "cost" ? `${name}/cost` : name), at: span.end };
    remembered.counted = { ...remembered.counted, [measure]: counted };
    return [{ type: "usage", id: measure, ...counted, model: model && fitName(model), ...figures }];
  });
}

/** A parent that came before its children was counted. A later, empty `usage` for its call takes that back. */
export function retractUsage(memory: TraceMemory): { id: string; event: UnstampedEvent }[] {
  if (!Object.values(memory.spans).some((span) => span.counted && span.below)) return [];
  return MEASURES.flatMap((measure) => {
    const counted = Object.entries(memory.spans).filter(([, span]) => span.counted?.[measure]);
    const standing = new Set(
      counted.flatMap(([, span]) => (repeatsOthers(span, measure) ? [] : [span.counted?.[measure]?.call])),
    );
    return counted.flatMap(([id, span]) => {
      const usage = span.counted?.[measure];
      if (!usage || !repeatsOthers(span, measure)) return [];
      span.counted = { ...span.counted, [measure]: undefined };
      const event: UnstampedEvent = { type: "usage", id: `${measure}-recount`, seq: 1, ...usage };
      return standing.has(usage.call) ? [] : [{ id, event }];
    });
  });
}
