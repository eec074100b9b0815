import { clip, head } from "@/lib/protocol/text";
import type { Moment } from "../signal";
import { digest } from "./fingerprint";
import { ACKNOWLEDGED } from "./output-lines";
import type { Step } from "./step";

/** Three laps of the longest cycle, and a little more. */
const KEPT = 32;
const POLL_GAP_MS = 20_000;
const SLOW_GAP_MS = 60_000;

/** What is remembered of a step. Flags are left out when false, to keep the stored run small. */
export interface Trace {
  moment: Moment;
  label: string;
  kind: Step["kind"];
  /** Digests: of the call, of its result, of the two together, and of the program or tool. */
  call: string;
  result: string;
  pair: string;
  program: string;
  /** How often this call has had this result, each time within memory of the last. */
  times: number;
  /** The gist of its error, if it failed. */
  error?: string;
  edited?: true;
  aside?: true;
  /** The digest of the path that it edited, or failed on. */
  file?: string;
  /** No call within memory has had this result. */
  news?: true;
  foundNothing?: true;
  polls?: true;
  /** There is a good reason to do it again: time has passed, or a person asked. */
  excused?: true;
}

/** It has been done before, with the same result, and for no good reason. */
export const isStale = (trace: Trace): boolean => trace.times > 1 && !trace.excused;

function hasWaited(step: Step, earlier: Trace, previous: Trace): boolean {
  if (step.waiting === "sleeps") return true;
  if (step.waiting) return step.moment.at - earlier.moment.at >= POLL_GAP_MS;
  // A slow failure is still a failure, and a slow edit is no way to wait.
  return !step.failure && !step.writes && step.moment.at - previous.moment.at >= SLOW_GAP_MS;
}

export function remember(recent: Trace[], step: Step, asked: boolean): Trace {
  const result = step.failure?.key ?? step.resultKey;
  const pair = digest(step.callKey + result);
  // Once the work has changed, reading it or checking it again is a new question.
  const comparable = step.writes ? recent : since(recent, (trace) => trace.edited === true && !isStale(trace));
  const earlier = comparable.findLast((trace) => trace.pair === pair);
  const previous = recent.at(-1);
  const trace: Trace = {
    moment: step.moment,
    label: clip(step.label, 48),
    kind: step.kind,
    call: step.callKey,
    result,
    pair,
    program: digest(step.action.split(" ", 1)[0] ?? ""),
    times: (earlier?.times ?? 0) + 1,
  };
  if (step.failure) trace.error = step.failure.gist;
  if (step.edited) trace.edited = true;
  // Talk that only ever draws one prompt to get on with it is the loop itself.
  const isProdded = /\bplease\b/i.test(head(step.output, 200)) && !ACKNOWLEDGED.test(head(step.output, 400));
  if (step.aside && !step.failure && trace.times === 1 && !isProdded) trace.aside = true;
  if (step.foundNothing) trace.foundNothing = true;
  if (step.waiting === "polls" || step.waiting === "sleeps") trace.polls = true;
  if ((step.edited || step.failure) && step.path !== null) trace.file = digest(step.path);
  if (!recent.some((other) => other.result === trace.result)) trace.news = true;
  if (step.opaque || (asked && !step.failure) || (earlier && previous && hasWaited(step, earlier, previous))) {
    trace.excused = true;
    trace.times = Math.min(trace.times, 2);
  }
  recent.push(trace);
  if (recent.length > KEPT) recent.shift();
  return trace;
}

/** The traces after the last one that `ends` matches. */
export const since = (recent: Trace[], ends: (trace: Trace) => boolean): Trace[] =>
  recent.slice(recent.findLastIndex(ends) + 1);

export const distinct = <T>(items: T[], key: (item: T) => unknown): number => new Set(items.map(key)).size;
