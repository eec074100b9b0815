import { clip, head } from "@/lib/text/format";
import { maskSecrets } from "@/lib/text/secrets";
import { titleOf } from "@/lib/text/title";
import { text } from "./decode/attributes";
import type { Span } from "./decode/span";
import type { InterpretedSpan } from "./interpret-span";
import { fitName } from "./names";
import type { UnstampedEvent } from "./trace-event";
import type { TraceMemory } from "./trace-memory";

const MAX_PROMPT = 4000;
const MAX_TITLE = 100;
const INFRASTRUCTURE = /^(http|url|db|rpc|messaging)\./;

function serviceOf({ resource }: Span): string | undefined {
  const service = text(resource, "service.name");
  return service?.startsWith("unknown_service") ? undefined : service;
}

/** Keeps what the earliest span said of the whole trace. Masked here, since the memory is stored. */
export function recordFacts({ about }: TraceMemory, { span, prompt, workflow, node, harness }: InterpretedSpan): void {
  const facts = { prompt, name: workflow ?? node, harness };
  for (const fact of ["prompt", "name", "harness"] as const) {
    const value = facts[fact]?.trim();
    if (!value || (about[fact]?.at ?? Number.POSITIVE_INFINITY) <= span.start) continue;
    about[fact] = { value: clip(maskSecrets(head(value, 4 * MAX_PROMPT)), MAX_PROMPT), at: span.start };
  }
}

const isInfrastructure = ({ attributes }: Span) => [...attributes.keys()].some((key) => INFRASTRUCTURE.test(key));

/** A program's web requests and queries are not runs, unless an agent's work or a run key turns up in them. */
export function isAgentWork(memory: TraceMemory, spans: InterpretedSpan[]): boolean {
  return spans.some(
    ({ span, kind }) =>
      !span.isLog && (kind || memory.keyedBy !== "trace" || (!span.parent && !isInfrastructure(span))),
  );
}

/**
 * Opens the run as soon as the trace has anything to show, and names it when the outermost span is in: that comes
 * last, and a subagent's prompt would make a wrong title.
 */
export function startEvents(memory: TraceMemory, first: Span, outermost: Span | undefined): UnstampedEvent[] {
  const { told, about } = memory;
  if (told.started || (told.opened && !outermost)) return [];
  told.opened = true;
  const span = outermost ?? first;
  const source = about.harness?.value ?? serviceOf(span);
  const facts = { type: "run.started", at: span.start, seq: -3, harness: source && fitName(source) } as const;
  if (!outermost) return span.isLog ? [] : [{ ...facts, id: "opened" }];
  told.started = true;
  const goal = about.prompt?.value;
  const title = goal ? titleOf(goal, MAX_TITLE) : clip(about.name?.value ?? maskSecrets(span.name), MAX_TITLE);
  const started: UnstampedEvent = { ...facts, id: "started", title, goal };
  about.prompt = undefined;
  return goal
    ? [started, { type: "message", id: "prompt", at: span.start, seq: -2, role: "user", text: goal }]
    : [started];
}
