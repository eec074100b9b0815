// A run's checks count for its parent too. The server copies each new result into the parent's log.

import type { DescendantCheck, EventRef } from "@/lib/core/log";
import { trackKey } from "../bounds";
import { readResult } from "../read-result";
import { failingChecks, isValidPass, neverRan, type ProgressMemory, type Track } from "../state";
import { findTrack, record } from "./ledger";

const NAMES_PASSED_UP = 5;

export interface NoteForParent {
  /** The same for as long as the result stands. */
  key: string;
  at: number;
  note: DescendantCheck;
}

function noteOf(
  track: Track,
  ref: EventRef,
  rest: Pick<DescendantCheck, "from" | "scope" | "lapsed">,
): NoteForParent[] {
  const check = failingChecks(track)[0] ?? track.checks.find((one) => !isValidPass(one)) ?? track.checks.at(-1);
  if (!check) return [];
  const { name, ok, passed, failing, counted, failures } = check;
  const result = {
    name,
    ok,
    ...(passed !== null && { passed }),
    ...(counted && !ok && { failed: failures, failing: failing.slice(0, NAMES_PASSED_UP) }),
  };
  const note = { type: "descendant.checked", result, ...rest } as const;
  return [{ key: `${ref.id} ${track.subject} ${name}`, at: ref.at, note }];
}

/** All that stands in the run `from`, oldest first. */
export function notesForParent({ derived, reported }: ProgressMemory, from: string): NoteForParent[] {
  const own = derived
    .filter((track) => !neverRan(track))
    .flatMap((track) => noteOf(track, track.updated, { from, scope: track.scope, lapsed: track.lapsed }));
  const judged = reported.flatMap((track) => {
    const runner = `${from} ${trackKey(track.subject)}`;
    const ref = track.checks.at(-1)?.ref;
    const scope = { runner, kind: "other" as const, isVerdict: true, folder: null, targets: [], filters: [] };
    return ref ? noteOf(track, ref, { from, scope }) : [];
  });
  return [...own, ...judged].sort((a, b) => a.at - b.at);
}

export function observeDescendantCheck(memory: ProgressMemory, note: DescendantCheck, ref: EventRef): void {
  const { from, scope, result, lapsed } = note;
  const known = findTrack(memory, scope);
  // The run's own result, or a sibling's, may have replaced the failure that has lapsed.
  if (lapsed && known?.checks[0]?.ok) return;
  // A refold of the child sends its results again.
  if (known?.from === from && known.updated.at === ref.at && known.checks[0]?.ok === result.ok && !lapsed) return;
  if (scope.isVerdict && result.ok) {
    memory.derived = memory.derived.filter((track) => track.from !== from || track.scope.isVerdict);
  }
  record(memory, scope, { ...readResult(result, result.ok === true), kind: scope.kind }, ref, from);
  const track = memory.derived.at(-1);
  if (lapsed && track) track.lapsed = true;
}
