import { factsOfCall, rememberIssued } from "./call-facts";
import { repeatsOthers, usageOf } from "./count-once";
import { text } from "./decode/attributes";
import type { Span } from "./decode/span";
import { evaluationEvents } from "./evaluations";
import type { InterpretedSpan } from "./interpret-span";
import { nameCall } from "./name-call";
import { fitName } from "./names";
import type { UnstampedEvent } from "./trace-event";
import { spanIn, type TraceMemory } from "./trace-memory";

const hasFailed = ({ span, failed }: InterpretedSpan) => failed === true || span.error !== undefined;

function errorOf({ events, error, attributes }: Span): string | undefined {
  const thrown = events.findLast(({ name }) => name === "exception")?.attributes;
  return (thrown && text(thrown, "exception.message")) || error || text(attributes, "error.type");
}

function toolCallOf(memory: TraceMemory, read: InterpretedSpan): UnstampedEvent {
  const { span, input, output } = read;
  const ok = !hasFailed(read);
  return {
    type: "tool.finished",
    id: "tool",
    at: span.end,
    tool: fitName(read.tool || span.name || "tool"),
    call: nameCall(memory, read),
    input,
    output: ok ? output : (output ?? errorOf(span)),
    ok,
    durationMs: span.isLog ? undefined : Math.round(span.end - span.start),
    ...factsOfCall(memory, read),
  };
}

/** An agent's span repeats the answer of its last model call, so its answer counts only when no call gave one. */
function answerEvents(memory: TraceMemory, { span, kind, answer }: InterpretedSpan): UnstampedEvent[] {
  const isNew = kind === "model" ? !repeatsOthers(spanIn(memory, span.id)) : kind === "node" && !memory.told.answer;
  if (!answer || !isNew) return [];
  memory.told.answer = true;
  return [{ type: "message", id: "answer", at: span.end, text: answer }];
}

/** The events of one span. */
export function spanEvents(memory: TraceMemory, read: InterpretedSpan): UnstampedEvent[] {
  const { span, kind, waiting, evaluations } = read;
  const { node } = spanIn(memory, span.id);
  const events: UnstampedEvent[] = [];
  if (node) events.push({ type: "node.started", id: "started", at: span.start, node, seq: -1 });
  if (kind === "model") rememberIssued(memory, read);
  if (kind === "tool") events.push(toolCallOf(memory, read));
  events.push(...answerEvents(memory, read), ...usageOf(memory, read));
  if (node) events.push({ type: "node.finished", id: "finished", at: span.end, node, ok: !hasFailed(read), seq: 1 });
  if (waiting) {
    events.push({ type: "run.idle", id: "waiting", at: span.end, reason: "needs_person", message: waiting, seq: 2 });
  }
  return evaluations ? events.concat(evaluationEvents(evaluations, span.end)) : events;
}
