import { sum } from "@/lib/core/checks/shared/lines";
import type { EventRef } from "@/lib/core/log";
import { flakinessAfter } from "./flakiness";
import { addHashes } from "./read-result";
import { recordRound } from "./rounds";
import type { Check, EvictedCheck, Result, Track } from "./state";

/** From one pass to the next, a few tests come and go with ordinary tidying. */
const TOLERATED_DROP = 0.1;
const MAX_UNSEEN = 20;

/** One verdict's results for one track. */
export interface Report extends Pick<Check, "tree" | "weakLevel" | "work"> {
  results: Result[];
  ref: EventRef;
  edits: number;
  judge: string | null;
  /** `all`: it clears every check that it leaves out. `failures`: it names all that its judge finds failing. */
  covers: "all" | "failures" | "listed";
}

export interface Change {
  now: Result;
  before: Check | undefined;
}

type Earlier = Pick<EvictedCheck, "expected" | "failures">;

function expectation(now: Result, before: Earlier | undefined): { expected: number | null; dropped: boolean } {
  const expected = before?.expected ?? null;
  if (now.ran === null || now.empty) return { expected, dropped: false };
  if (expected === null || now.ran >= expected) return { expected: now.ran, dropped: false };
  const wasSuspect = Boolean(before?.failures) || (before && "droppedAfter" in before && before.droppedAfter !== null);
  const dropped = now.ok && (wasSuspect || now.ran < expected * (1 - TOLERATED_DROP));
  // A tolerated drop lowers the expected count. A failing run may have stopped early, so it does not.
  return { expected: now.ok && !dropped ? now.ran : expected, dropped };
}

function unseenOf({ now, before }: Change, expected: number | null): string[] | undefined {
  if (!before || (now.ran ?? 0) >= (expected ?? 0)) return undefined;
  const failing = new Set(now.failing);
  const names = [...new Set([...(before.unseen ?? []), ...before.failing])].filter((name) => !failing.has(name));
  return names.slice(0, MAX_UNSEEN);
}

/** How many tests there are, whether or not they were skipped. */
export const totalOf = ({ kind, ran, skipped }: Result) =>
  ran === null || (kind !== "tests" && kind !== "other") ? undefined : ran + (skipped ?? 0);

const asPassed = (check: Check): Check => ({
  ...check,
  ...{ ok: true, passed: null, skipped: null, ran: null, failures: 0, counted: false, cut: false, blocked: false },
  ...{ failing: [], complete: true, hash: 0, quote: null, missing: null },
});

const masks = (check: Result) => !check.ok && (check.blocked || check.kind === "build" || check.kind === "types");

/** If some tests ran, a failing build or type check did not hide their failures. */
const ranTests = (check: Result) => !check.ok && !check.blocked && Boolean(check.passed);

/**
 * Whether `less` saw less of the work than `more`, both having failed: it could only say that it failed, stopped at an
 * earlier stage, or ran under half of the tests, as one file alone does.
 */
function seesLess(less: Result | undefined, more: Result | undefined): boolean {
  if (less?.ok !== false || more?.ok !== false || !more.counted) return false;
  if (!less.counted || (less.blocked && !more.blocked)) return true;
  if (more.kind === "tests" && less.kind !== "tests" && less.kind !== "other") return true;
  const ranFewer = less.ran !== null && less.ran * 2 < (more.ran ?? 0) && (less.passed ?? 0) < (more.passed ?? 0);
  return ranFewer && less.failures < more.failures;
}

function courseAfter(course: Check["course"], { failures }: Result): Check["course"] {
  return { from: course?.from ?? failures, best: Math.min(course?.best ?? failures, failures) };
}

/**
 * Takes a verdict into its track, and gives the checks that it touched. `evictedCheck` finds what is left of a check
 * that was evicted, and `rest` is this track's other evicted checks.
 */
export function applyResults(
  track: Track,
  report: Report,
  evictedCheck: (name: string) => EvictedCheck | undefined = () => undefined,
  rest: EvictedCheck[] = [],
): Change[] {
  const { results, ref, edits, judge, covers, tree, weakLevel, work } = report;
  const known = new Map(track.checks.map((check) => [check.name, check]));
  const names = new Set(results.map((result) => result.name));
  const changes: Change[] = results.map((now) => ({ now, before: known.get(now.name) }));
  const left = track.checks.filter((check) => !names.has(check.name));

  const isCleared = (check: Check) =>
    covers === "all" ||
    (check.unnamed && (check.ok || check.judge === judge)) ||
    (covers === "failures" && !check.ok && check.judge === judge);
  const cleared = left.filter((check) => isCleared(check) && !check.ok);
  const stillListed = covers === "failures" ? cleared.filter((check) => check.listed) : [];

  // A harness may send each check as a verdict of its own. The round ends when one of them reports again.
  const isNew = ({ now, before }: Change) => !before && !evictedCheck(now.name);
  const joins =
    covers === "listed" &&
    track.roundCount > 0 &&
    cleared.length === 0 &&
    changes.every((change) => isNew(change) || (change.before && change.before.round < track.roundCount));
  const wasFailing = (track.rounds.at(-1)?.failures ?? 0) > 0;
  const saysNothing =
    wasFailing &&
    covers === "listed" &&
    cleared.length === 0 &&
    changes.every(({ now, before }) => now.ok && !(before ?? evictedCheck(now.name))?.failures);
  const round = track.roundCount + (joins || saysNothing ? 0 : 1);

  const updated = changes.map(({ now, before }): Check => {
    const { expected, dropped } = expectation(now, before ?? evictedCheck(now.name));
    const droppedAfter = dropped ? (before?.droppedAfter ?? before?.ref.id ?? ref.id) : null;
    const listed = covers === "listed" || (before?.listed ?? false);
    const firstTotal = before?.firstTotal ?? totalOf(now);
    const check = {
      ...now,
      ref,
      edits,
      tree,
      work,
      weakLevel,
      round,
      judge,
      listed,
      expected,
      droppedAfter,
      firstTotal,
      unseen: unseenOf({ now, before }, expected),
    };
    const course = courseAfter(wasFailing && !seesLess(before, now) ? before?.course : undefined, now);
    return { ...check, course, flakiness: flakinessAfter(before, check) };
  });
  const kept = left.filter((check) => !isCleared(check));
  track.checks = [
    ...kept,
    ...stillListed.map((check) => ({ ...asPassed(check), ref, edits, tree, weakLevel, round, overtaken: undefined })),
    ...updated,
  ];

  if (!saysNothing) {
    const all = [...track.checks, ...rest];
    const masked = track.checks.some(masks) && !track.checks.some(ranTests);
    const testsVanished = masked && cleared.some((check) => check.kind === "tests") && !cleared.some(masks);
    const tally = {
      failures: sum(all.map((check) => check.failures)),
      hash: addHashes(all.map((check) => check.hash)),
      masked,
      passed: sum(track.checks.map((check) => check.passed ?? 0)),
      revealed: changes.some(
        (change) => seesLess(change.before, change.now) || (covers === "listed" && isNew(change) && !change.now.ok),
      ),
      hidden: testsVanished || changes.some(({ now, before }) => seesLess(now, before)),
    };
    recordRound(track, tally, ref, joins);
  }
  return [
    ...changes,
    ...cleared.filter((check) => !check.unnamed).map((before) => ({ now: asPassed(before), before })),
  ];
}
