import type { EventRef } from "@/lib/core/log";
import { clip, head } from "@/lib/text/format";
import { type Attempt, countOf, gains, since, tellsTheSame } from "./attempt";
import { digest } from "./fingerprint";
import { sketchOf } from "./likeness";
import { ACKNOWLEDGED } from "./output-lines";
import type { Step } from "./step";

/** The latest attempts are kept, and some older ones that ran the work, since a failure may come back much later. */
const RECENT = 24;
const KEPT = 36;
const SNAPSHOTS = 12;
const PROMPTS = 4;
/** A pause that makes a poll, or any successful call, a wait. */
const POLL_GAP_MS = 20_000;
const SLOW_GAP_MS = 60_000;
const SENT_BACK = /^(?:\w{1,20} hook feedback|<hook_prompt|You ended your turn without saying why)/;
/** Edits that quote what they replace are alike when one change is made in several places. */
const NAMES_OLD_TEXT = /\b(?:old|search|find|before)\w{0,9}: |<{3} ?(?:search|before)|^@@|\b(?:sed|perl) -/im;
const VISITS_A_COMMIT =
  /\bgit (?:bisect |(?:checkout|switch) (?:-[\w-]{1,20} ){0,2}(?:[\da-f]{7,40}|v\d[\d.]{1,12}|\w{1,40}[~^]\d{0,4})(?:$| ?[;&|\n]| 2>))/;
const TEST_FILE = /(?:^|[/_.-])(?:tests?|spec|repro\w{0,9})(?:[/_.-]|$)/i;

/** Plain, bounded JSON: it is stored with the run. */
export interface StepMemory {
  attempts: Attempt[];
  /** The state of the work, and how many states it has had. */
  work: number;
  states: number;
  /** Snapshots that differed from the one before, each with its state of the work. */
  trees: { tree: string; work: number; ref: EventRef }[];
  /** Digests of the latest batch and the latest aside. */
  batch?: string;
  aside?: string;
  /** Since anything was last run, something other than a test was edited. */
  fixPending?: true;
  /** The agent has read or searched at some time. */
  looksAround?: true;
  /** Since the last step: a prompt has come, and an iteration has begun. */
  asked?: true;
  iterated?: true;
  /** Digests of the latest prompts. */
  prompts: string[];
}

/** A step, with what is remembered of the steps before it. */
export interface StepContext {
  step: Step;
  /** Null if the step was no attempt: a thought, or a call that did not run to its end. */
  attempt: Attempt | null;
  memory: StepMemory;
}

export const newStepMemory = (): StepMemory => ({ attempts: [], work: 0, states: 0, trees: [], prompts: [] });

export const recentOf = ({ attempts }: StepMemory): Attempt[] => attempts.slice(-RECENT);

export function forgetAttempts(memory: StepMemory): void {
  memory.attempts = [];
  memory.trees = memory.trees.slice(-1);
}

/** Whether a person wrote the prompt. A loop begins an iteration with it or repeats it, and a hook signs it. */
export function observePrompt(memory: StepMemory, text: string): boolean {
  // A loop's long prompt may hold a counter or a date.
  const prompt = digest(text.length > 200 ? text.replace(/\d+/g, "") : text);
  const isRepeated = memory.prompts.includes(prompt);
  if (!isRepeated) memory.prompts = [...memory.prompts, prompt].slice(-PROMPTS);
  memory.asked = true;
  return !isRepeated && !memory.iterated && !SENT_BACK.test(text);
}

/** A snapshot overrules what the steps suggest: the work changed unseen, did not change, or is back where it was. */
export function observeWork(memory: StepMemory, id: string, ref: EventRef): void {
  const tree = digest(id);
  const last = memory.trees.at(-1);
  const known = memory.trees.find((each) => each.tree === tree);
  if (known) memory.work = known.work;
  else if (memory.work === last?.work) memory.work = ++memory.states;
  if (tree !== last?.tree) memory.trees = [...memory.trees, { tree, work: memory.work, ref }].slice(-SNAPSHOTS);
}

function hasWaited(step: Step, earlier: Attempt, previous: Attempt): boolean {
  if (step.waiting === "sleeps") return true;
  if (step.waiting) return step.ref.at - earlier.ref.at >= POLL_GAP_MS;
  // Nobody makes a failing call or an edit in order to wait.
  return !step.failure && !step.writes && step.ref.at - previous.ref.at >= SLOW_GAP_MS;
}

/** Whether this is the first go at a call on another commit, with nothing edited there. */
function isOnVisit(attempt: Attempt, recent: Attempt[]): boolean {
  const fresh = since(recent, (other) => other.call === attempt.call || (other.edited && !other.visits));
  return [...fresh, attempt].some(({ visits }) => visits);
}

function repeatsOf(attempt: Attempt, earlier: Attempt | undefined, recent: Attempt[]): number {
  if (!earlier || attempt.excused || earlier.result !== attempt.result) return 1;
  const matters = (other: Attempt) => {
    if (other.edited) return true;
    // Looking around does not mend a failing call, but a new command might, even one that fails.
    if (attempt.error || attempt.polls)
      return (gains(other) && other.kind !== "read") || (!attempt.ran && other.ran && !other.seen);
    // A bare "ok" may be about whatever came before it.
    if (!attempt.telling) return true;
    // An answer is worth having again after a new call, and a search's only after something was run.
    const isNewCall = !attempt.query && recent.find(({ call }) => call === other.call) === other;
    return gains(other) && (other.ran || isNewCall);
  };
  if (since(recent, (other) => other === earlier).some(matters)) return 1;
  if (!attempt.edited && earlier.work !== attempt.work) return 1;
  return earlier.repeats + (earlier.n === attempt.n ? 0 : 1);
}

const hasWords = (text: string) => head(text, 400).split(/\s+/, 8).length === 8;

/** The text by which a reworded call is known again: what a rewrite puts, or how the answer to a request in prose opens. */
function wordingOf({ kind, command, input, output }: Step, { telling }: Attempt): string {
  if (kind === "edit") return NAMES_OLD_TEXT.test(input) ? "" : input;
  return telling && kind === "other" && command === null && hasWords(input) ? head(output, 500) : "";
}

function attemptOf(step: Step, n: number, memory: StepMemory): Attempt {
  const failure = step.foundNothing ? null : step.failure;
  const attempt: Attempt = {
    ref: step.ref,
    n,
    label: clip(step.label, 48),
    kind: step.kind,
    call: step.callKey,
    action: digest(step.action),
    program: digest(step.action.split(" ", 1)[0] ?? ""),
    work: memory.work,
    // A failure that printed nothing is known only by its call.
    result: failure ? (failure.line ? failure.key : step.callKey) : step.resultKey,
    seen: 0,
    learnt: 0,
    repeats: 1,
  };
  if (failure) attempt.error = failure.line ? failure.gist : step.callKey;
  if (failure?.tests) attempt.tests = failure.tests;
  if (failure?.count) attempt.failures = failure.count;
  if (step.kind === "run" || failure?.isCheck) attempt.ran = true;
  if (attempt.ran && memory.fixPending) attempt.triesFix = true;
  if (step.edited) attempt.edited = true;
  // An editor that works on the open file names it only in its reply.
  const [opening = ""] = head(step.output, 200).split("\n", 1);
  if (step.kind === "edit") attempt.file = digest(step.path ?? opening.replace(/\d+/g, ""));
  if (step.query !== null) attempt.query = digest(step.query);
  if (step.command !== null && VISITS_A_COMMIT.test(head(step.command, 300)) && (!failure || failure.tests))
    attempt.visits = true;
  if (step.passedSuite) attempt.passedSuite = true;
  if (step.foundNothing) attempt.foundNothing = true;
  if (step.waiting === "polls" || step.waiting === "sleeps") attempt.polls = true;
  if (step.kind !== "edit" && hasWords(step.output) && !ACKNOWLEDGED.test(opening)) attempt.telling = true;
  const sketch = failure ? undefined : sketchOf(wordingOf(step, attempt));
  if (sketch) attempt.sketch = sketch;
  return attempt;
}

/** A new thought or to-do list is left out, so that it hides no repeat. One that is sent back is an attempt. */
function isAside(memory: StepMemory, step: Step): boolean {
  if (!step.aside || step.failure || step.callKey === memory.aside) return false;
  memory.aside = step.callKey;
  const reply = head(step.output, 400);
  return !/\bplease\b/i.test(reply) || ACKNOWLEDGED.test(reply);
}

export function observeStep(memory: StepMemory, step: Step): StepContext {
  if (step.edited) {
    memory.work = ++memory.states;
    if (!TEST_FILE.test(step.path ?? "")) memory.fixPending = true;
  }
  const recent = recentOf(memory);
  const previous = recent.at(-1);
  if (step.status !== null || step.opaque || isAside(memory, step)) return { step, attempt: null, memory };

  // Where the harness names no batch, calls that ran at the same time are one.
  const together =
    step.batch === null ? (step.startedAt ?? Infinity) < (previous?.ref.at ?? 0) : digest(step.batch) === memory.batch;
  const attempt = attemptOf(step, (previous?.n ?? 0) + (together ? 0 : 1), memory);
  const earlier = recent.findLast((other) => other.call === attempt.call);
  const waited = earlier && previous && hasWaited(step, earlier, previous);
  if ((memory.asked && !step.failure) || waited || isOnVisit(attempt, recent)) {
    attempt.excused = true;
  } else {
    // After a new edit, it is news that a check still passes or that a file reads the same.
    const isNewEdit = (other: Attempt) => other.edited && gains(other);
    const comparable = step.writes || attempt.error ? memory.attempts : since(memory.attempts, isNewEdit);
    attempt.seen = countOf(comparable.filter((other) => other.n !== attempt.n && tellsTheSame(attempt, other)));
  }
  attempt.repeats = repeatsOf(attempt, earlier, recent);
  attempt.learnt = (previous?.learnt ?? 0) + Number(gains(attempt) && !attempt.edited && !together);

  memory.attempts.push(attempt);
  if (memory.attempts.length > KEPT) {
    const idle = memory.attempts.slice(0, -RECENT).findIndex((other) => !other.ran);
    memory.attempts.splice(Math.max(0, idle), 1);
  }
  memory.batch = digest(step.batch ?? "");
  if (step.kind === "read") memory.looksAround = true;
  if (attempt.ran) delete memory.fixPending;
  delete memory.asked;
  delete memory.iterated;
  return { step, attempt, memory };
}
