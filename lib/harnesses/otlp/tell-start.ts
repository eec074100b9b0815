import { maskSecrets } from "@/lib/protocol/secrets";
import { clip, head } from "@/lib/protocol/text";
import { text } from "./attributes";
import { fitName } from "./names";
import type { ReadSpan } from "./read-meaning";
import type { Span } from "./span";
import type { Told } from "./trace-event";
import type { TraceMemory } from "./trace-memory";

const MAX_PROMPT = 4000;
const MAX_TITLE = 100;
const PLUMBING = /^(http|url|db|rpc|messaging)\./;

function serviceOf({ resource }: Span): string | undefined {
  const service = text(resource, "service.name");
  return service?.startsWith("unknown_service") ? undefined : service;
}

/** Keeps what the earliest span said of the whole trace. Masked here, since the memory is stored. */
export function learnAbout({ about }: TraceMemory, { span, prompt, workflow, node, harness }: ReadSpan): void {
  const facts = { prompt, name: workflow ?? node, harness };
  for (const fact of ["prompt", "name", "harness"] as const) {
    const value = facts[fact]?.trim();
    if (!value || (about[fact]?.at ?? Number.POSITIVE_INFINITY) <= span.start) continue;
    about[fact] = { value: clip(maskSecrets(head(value, 4 * MAX_PROMPT)), MAX_PROMPT), at: span.start };
  }
}

const isPlumbing = ({ attributes }: Span) => [...attributes.keys()].some((key) => PLUMBING.test(key));

/** A program's web requests and queries are not runs, unless an agent's work or a run key turns up in them. */
export function isAgentWork(memory: TraceMemory, spans: ReadSpan[]): boolean {
  return spans.some(
    ({ span, kind }) => !span.isLog && (kind || memory.keyedBy !== "trace" || (!span.parent && !isPlumbing(span))),
  );
}

/**
 * Opens the run as soon as the trace has anything to show, and names it when the outermost span is in: that comes
 * last, and a subagent's prompt would make a wrong title.
 */
export function tellStart(memory: TraceMemory, first: Span, outermost: Span | undefined): Told[] {
  const { told, about } = memory;
  if (told.started || (told.opened && !outermost)) return [];
  told.opened = true;
  const span = outermost ?? first;
  const source = about.harness?.value ?? serviceOf(span);
  const facts = { type: "run.started", at: span.start, seq: -3, harness: source && fitName(source) } as const;
  if (!outermost) return span.isLog ? [] : [{ ...facts, part: "opened" }];
  told.started = true;
  const goal = about.prompt?.value;
  const title = clip(goal?.split("\n", 1)[0] ?? about.name?.value ?? maskSecrets(span.name), MAX_TITLE);
  const started: Told = { ...facts, part: "started", title, goal };
  about.prompt = undefined;
  return goal
    ? [started, { type: "message", part: "prompt", at: span.start, seq: -2, role: "user", text: goal }]
    : [started];
}
