/** How much of one trace is remembered. Spans that have not arrived yet are forgotten last. */
const MAX_SPANS = 4000;

export type Measure = "usage" | "cost";
type NamedCall = { id: string; name: string };

/** What later spans need to know about one span, which may so far only have been named as a parent. */
export interface SpanMemory {
  seen?: true;
  parent?: string;
  kind?: "model" | "tool" | "node" | "wrapper";
  /** Set on a span that is a node. */
  node?: string;
  /** Set when its events went to another run than the trace's. */
  run?: string;
  /** It named its run itself. Any other span goes where its parent does. */
  keyed?: true;
  /** It has events. */
  told?: true;
  /** The tool call that it reports, and the one that a child span reported. */
  call?: NamedCall;
  callBelow?: NamedCall;
  /** A span below it reported this measure: `near`, or `far` when a tool or an agent lies between. */
  below?: Partial<Record<Measure, "near" | "far">>;
  /** Its own usage events, for as long as they count. */
  counted?: Partial<Record<Measure, { call: string; at: number }>>;
}

/** A fact, with the start of the span that gave it. The earliest wins, since that is the outermost span. */
export type Earliest = { value: string; at: number };

/** Carries a trace from one batch to the next. Bounded, and stored as JSON, so its keys cannot be renamed. */
export interface TraceMemory {
  /** The key of the run that the trace's spans go to, unless they name their own. */
  run: string;
  keyedBy: "trace" | "conversation" | "run";
  /** Other runs that some of its spans went to. */
  otherRuns: string[];
  /** By span id, oldest first. */
  spans: Record<string, SpanMemory>;
  about: Partial<Record<"prompt" | "name" | "harness", Earliest>>;
  /** The latest tool calls that a model asked for, until their spans come: the call, the model's span and its end. */
  issued?: { call: string; span: string; at: number }[];
  /** The once-per-trace events that have been emitted. */
  told: { opened?: true; started?: true; answer?: true };
}

export function newTraceMemory(trace: string): TraceMemory {
  // With a prototype, V8 would make a new hidden class for each span's id.
  return { run: trace, keyedBy: "trace", otherRuns: [], spans: Object.create(null), about: {}, told: {} };
}

export function spanIn({ spans }: TraceMemory, id: string): SpanMemory {
  spans[id] ??= {};
  return spans[id];
}

/** The span's parent, that one's parent and so on, as far as they are known. Capped, since a sender can make a ring. */
export function* ancestorsOf({ spans }: TraceMemory, span: SpanMemory): Generator<SpanMemory> {
  let above = span.parent && spans[span.parent];
  for (let steps = 0; above && steps < 100; steps++) {
    yield above;
    above = above.parent && spans[above.parent];
  }
}

export function forgetOldest(memory: TraceMemory): void {
  if (Object.keys(memory.spans).length <= MAX_SPANS) return;
  const awaitedLast = Object.entries(memory.spans).sort(([, a], [, b]) => Number(!a.seen) - Number(!b.seen));
  memory.spans = Object.fromEntries(awaitedLast.slice(-MAX_SPANS));
}
