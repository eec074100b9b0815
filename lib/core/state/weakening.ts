import type { ChangedFile } from "@/lib/protocol/changes";
import type { EventOf } from "@/lib/protocol/events";
import type { Verdict } from "@/lib/protocol/runs";
import { stripAnsi } from "@/lib/text/ansi";
import { clip, tail } from "@/lib/text/format";
import { groupBy } from "@/lib/values/group-by";
import { baseName, configKindOf, mayHoldTests } from "../changes/check-files";
import { editAsChange } from "../changes/edit-as-change";
import { type Failures, placesIn, weakens } from "../changes/failures";
import { findSuspects, suspectsAmong } from "../changes/suspects";
import type { EventRef, Suspect } from "../log";
import { kindByName } from "../progress/read-result";
import { digest } from "../steps/fingerprint";
import { unwrapJson } from "../steps/json";
import type { Step } from "../steps/step";
import { causeKey } from "./findings";

const MAX_SUSPECTS = 24;
const MAX_WRITTEN = 100;
const CHARS = { tests: 6000, static: 1500, places: 1500 };

/** The changes in one file that weaken the checks. */
export interface Weakened {
  /** Changes when more is weakened, so that a dismissal covers only what was seen. */
  cause: string;
  suspects: [Suspect, ...Suspect[]];
}

/** Joins what has failed with what has been changed. */
export interface WeakeningMemory {
  failures: Failures;
  /** From the latest snapshot that was read. Before the first, from the inputs of edit tools. */
  suspects: Suspect[];
  since: EventRef | null;
  found: Weakened[];
  /** The latest snapshot's patch, if it touches tests or the checks' configuration. */
  patch?: { id: string; isRead: boolean; touchesConfig: boolean };
  /** Digests of the lines that edit tools last put into test files. */
  written?: string[];
}

export const newWeakeningMemory = (): WeakeningMemory => ({
  failures: { tests: [], static: [], places: [] },
  suspects: [],
  since: null,
  found: [],
});

/** Those that count now come first, so the limit costs only some that might count later. */
export function boundSuspects({ failures }: WeakeningMemory, suspects: Suspect[]): Suspect[] {
  if (suspects.length <= MAX_SUSPECTS) return suspects;
  const counting = new Set<Suspect>();
  for (const suspect of suspects) if (counting.size < MAX_SUSPECTS && weakens(failures, suspect)) counting.add(suspect);
  return [...new Set([...counting, ...suspects])].slice(0, MAX_SUSPECTS);
}

/** Without line numbers, which move with other edits. */
function identity({ kind, test, quoted }: Suspect): string {
  return `${kind} ${test ?? quoted.flatMap((line) => (line.kind === "context" ? [] : line.text.trim()))}`;
}

function judge(memory: WeakeningMemory): void {
  const counting = memory.suspects.filter((suspect) => weakens(memory.failures, suspect));
  memory.found = [...groupBy(counting, ({ path }) => path)].map(([path, suspects]) => ({
    cause: `${clip(baseName(path), 100)} ${digest(`${path} ${suspects.map(identity).sort()}`)}`,
    suspects,
  }));
}

function setSuspects(memory: WeakeningMemory, suspects: Suspect[], ref: EventRef | null): void {
  memory.suspects = boundSuspects(memory, suspects);
  memory.since = ref;
  judge(memory);
}

function keepLatest(known: string[], names: string[], chars: number): string[] {
  let room = chars;
  const latestFirst = [...new Set([...names, ...known.toReversed()])];
  const fitting = latestFirst.filter((name) => {
    room -= name.length + 3;
    return room >= 0;
  });
  return fitting.reverse();
}

/** `isOfLatestTree`: the suspects are of the very tree that was judged. */
export function rememberFailures(memory: WeakeningMemory, { checks }: Verdict, isOfLatestTree: boolean): void {
  const { failures } = memory;
  if (isOfLatestTree && memory.patch?.isRead !== false && memory.found.length === 0) {
    // These were mended honestly, so removing one later is not the removal of a failing test.
    const fixed = new Set(checks.flatMap((check) => check.fixed));
    failures.tests = failures.tests.filter((name) => !fixed.has(name));
    if (fixed.size > 0 && failures.tests.length === 0) failures.places = [];
  }
  for (const { name, failing, output } of checks.filter((check) => !check.ok)) {
    const sort = ["tests", "other"].includes(kindByName(name)) ? "tests" : "static";
    failures[sort] = keepLatest(failures[sort], failing.length > 0 ? failing : [name], CHARS[sort]);
    if (sort === "static") continue;
    failures.places = keepLatest(failures.places, placesIn(stripAnsi(tail(output ?? "", 16_000))), CHARS.places);
  }
  judge(memory);
}

export function suspectSnapshot(memory: WeakeningMemory, event: EventOf<"snapshot">, ref: EventRef): void {
  const { patch, files, truncated } = event;
  memory.written = undefined;
  if (patch !== undefined && patch === memory.patch?.id) return;
  const touches = (test: (path: string) => unknown) =>
    !files || truncated === true || files.some(({ path, from }: ChangedFile) => test(path) || test(from ?? ""));
  const touchesConfig = touches(configKindOf);
  memory.patch =
    patch && (touchesConfig || touches(mayHoldTests)) ? { id: patch, isRead: false, touchesConfig } : undefined;
  // Until the patch is read, what the one before showed stands.
  if (!memory.patch) setSuspects(memory, findSuspects("", files), ref);
}

export function takeReadPatch(
  memory: WeakeningMemory,
  note: { patch: string; suspects: Suspect[] },
  snapshot: EventRef | null,
) {
  if (memory.patch?.id !== note.patch) return;
  memory.patch.isRead = true;
  setSuspects(memory, note.suspects, snapshot);
}

const lineDigest = (text: string) => digest(text.trim().slice(0, 100));

/** For a run without snapshots, whose edits are all that there is to go by. */
export function suspectEdit(memory: WeakeningMemory, step: Step, input: unknown): void {
  if (
    memory.suspects.length > 0 &&
    !step.failed &&
    /\bgit (?:checkout|restore|revert|reset --hard)\b/.test(step.command ?? "")
  )
    setSuspects(memory, [], null);
  const { path } = step;
  if (!step.edited || step.command !== null || !path || !(mayHoldTests(path) || configKindOf(path))) return;
  const change = editAsChange(clip(path, 300), unwrapJson(input));
  const lines = change.hunks.flatMap((hunk) => hunk.lines);
  const digests = (kind: string) => lines.filter((line) => line.kind === kind).map(({ text }) => lineDigest(text));
  const [added, removed] = [digests("added"), digests("removed")];
  const isUndone = ({ quoted, path: where }: Suspect) => {
    const put = quoted.find(({ kind }) => kind === "added");
    const taken = quoted.find(({ kind }) => kind !== "added");
    if (!put) return added.includes(lineDigest(taken?.text ?? ""));
    const isGone =
      change.status === "added" ? !added.includes(lineDigest(put.text)) : removed.includes(lineDigest(put.text));
    return where === change.path && isGone;
  };
  // A test that the run wrote itself is new, or has been moved.
  const isOwn = ({ kind, quoted }: Suspect) =>
    kind === "deleted" && memory.written?.includes(lineDigest(quoted[0]?.text ?? ""));
  const fresh = suspectsAmong([change]).filter((suspect) => !isOwn(suspect));
  const suspects = [...memory.suspects.filter((suspect) => !isUndone(suspect)), ...fresh];
  setSuspects(memory, suspects, fresh.length > 0 ? step.ref : memory.since);
  const declarations = lines.filter(({ kind, text }) => kind === "added" && /test|\bit\b/i.test(text));
  memory.written = [...(memory.written ?? []), ...declarations.map(({ text }) => lineDigest(text))].slice(-MAX_WRITTEN);
}

/** The id of the patch that the server has yet to read. */
export const unreadPatch = ({ patch }: WeakeningMemory) => (patch && !patch.isRead ? patch.id : null);

export const isDismissed = ({ cause }: Weakened, dismissed: string[]) =>
  dismissed.includes(causeKey({ reason: "checks_weakened", cause }));

/** Why the run's changes keep its passing checks from verifying it, if they do. */
export function doubtOfChanges({ found, patch, failures }: WeakeningMemory, dismissed: string[]): string | null {
  if (found.some((one) => !isDismissed(one, dismissed))) return "The checks passed, but they were weakened";
  const couldBeWeakened = patch && !patch.isRead && (patch.touchesConfig || failures.tests.length > 0);
  return couldBeWeakened ? "The checks passed, but they may have been changed, and the diff has not arrived" : null;
}
