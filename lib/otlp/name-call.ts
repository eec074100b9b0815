import type { InterpretedSpan } from "./interpret-span";
import { fitName } from "./names";
import { spanIn, type TraceMemory } from "./trace-memory";

/** A UUID, or a long run of letters and digits. Some providers instead count from `call_0` in every reply. */
const RANDOM = /[\da-f]{8}(?:-[\da-f]{4}){3}|(?=[a-z]{0,40}\d)[a-z\d]{16}/i;

/** The name under which a tool call counts once, however many spans and log records report it. */
export function nameCall(memory: TraceMemory, { span, call }: InterpretedSpan): string {
  // Without an id, a log record can only be about the call whose span it was written in.
  if (!call) return `${span.trace}:${span.isLog ? (span.parent ?? span.id) : span.id}`;
  const id = fitName(call);
  if (RANDOM.test(id)) return id;

  // An id that may be used again names the same call only in a span and its parent.
  const own = spanIn(memory, span.id);
  const parent = span.parent ? spanIn(memory, span.parent) : undefined;
  const twin = [own.call, own.callBelow, parent?.call].find((known) => known?.id === id);
  own.call = twin ?? { id, name: `${span.trace}:${span.id}` };
  if (parent && (!parent.seen || parent.kind === "tool")) parent.callBelow = own.call;
  return own.call.name;
}
