import { type CallFacts, callFacts } from "@/lib/protocol/events";
import { text } from "./decode/attributes";
import type { InterpretedSpan } from "./interpret-span";
import { fitName } from "./names";
import type { TraceMemory } from "./trace-memory";

const MAX_ISSUED = 64;

export function rememberIssued(memory: TraceMemory, { span, issued = [] }: InterpretedSpan): void {
  // A call that came alone needs no batch.
  if (issued.length < 2) return;
  const added = issued.map((call) => ({ call: fitName(call), span: span.id, at: span.end }));
  memory.issued = [...(memory.issued ?? []), ...added].slice(-MAX_ISSUED);
}

/** No convention has these, so they come from Loopwatch's own attributes, and the batch also from the model's reply. */
export function factsOfCall(memory: TraceMemory, { span, call }: InterpretedSpan): CallFacts {
  // Some providers use the same ids in every reply.
  const asked = call ? memory.issued?.findLast((one) => one.call === fitName(call) && one.at <= span.end) : undefined;
  memory.issued &&= memory.issued.filter((one) => one !== asked);
  const given = (field: keyof CallFacts) => text(span.attributes, `loopwatch.tool.${field}`);
  const [kind, path, status] = [given("kind"), given("path"), given("status")];
  return callFacts.parse({ kind, path, status, batch: given("batch") ?? asked?.span });
}
