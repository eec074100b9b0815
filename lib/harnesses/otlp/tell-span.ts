import { text } from "./attributes";
import { repeatsOthers, usageOf } from "./count-once";
import { judgementsOf } from "./evaluations";
import { nameCall } from "./name-call";
import { fitName } from "./names";
import type { ReadSpan } from "./read-meaning";
import type { Span } from "./span";
import type { Told } from "./trace-event";
import { spanIn, type TraceMemory } from "./trace-memory";

const hasFailed = ({ span, failed }: ReadSpan) => failed === true || span.error !== undefined;

function errorOf({ events, error, attributes }: Span): string | undefined {
  const thrown = events.findLast(({ name }) => name === "exception")?.attributes;
  return (thrown && text(thrown, "exception.message")) || error || text(attributes, "error.type");
}

function toolCallOf(memory: TraceMemory, read: ReadSpan): Told {
  const { span, input, output } = read;
  const ok = !hasFailed(read);
  return {
    type: "tool.finished",
    part: "tool",
    at: span.end,
    tool: fitName(read.tool || span.name || "tool"),
    call: nameCall(memory, read),
    input,
    output: ok ? output : (output ?? errorOf(span)),
    ok,
    durationMs: span.isLog ? undefined : Math.round(span.end - span.start),
  };
}

/** An agent's span repeats the last words of its model calls, so it speaks only when they have not. */
function wordsOf(memory: TraceMemory, { span, kind, answer }: ReadSpan): Told[] {
  const speaks = kind === "model" ? !repeatsOthers(spanIn(memory, span.id)) : kind === "node" && !memory.told.answer;
  if (!answer || !speaks) return [];
  memory.told.answer = true;
  return [{ type: "message", part: "answer", at: span.end, text: answer }];
}

/** The events of one span. */
export function tellSpan(memory: TraceMemory, read: ReadSpan): Told[] {
  const { span, kind, waiting, evaluations } = read;
  const { node } = spanIn(memory, span.id);
  const told: Told[] = [];
  if (node) told.push({ type: "node.started", part: "started", at: span.start, node, seq: -1 });
  if (kind === "tool") told.push(toolCallOf(memory, read));
  told.push(...wordsOf(memory, read), ...usageOf(memory, read));
  if (node) told.push({ type: "node.finished", part: "finished", at: span.end, node, ok: !hasFailed(read), seq: 1 });
  if (waiting) {
    told.push({ type: "run.idle", part: "waiting", at: span.end, reason: "needs_person", message: waiting, seq: 2 });
  }
  return evaluations ? told.concat(judgementsOf(evaluations, span.end)) : told;
}
