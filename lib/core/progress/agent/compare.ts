// What one result says about an earlier result of another command.

import type { CheckScope } from "@/lib/core/log";
import type { Result } from "../state";
import { alternativesOf } from "./find-calls";

/** A shell may keep its folder from one command to the next, so a command with no `cd` could be anywhere. */
const sameFolder = ({ folder: a }: CheckScope, { folder: b }: CheckScope) =>
  a === null || b === null || `/${a}`.endsWith(`/${b}`) || `/${b}`.endsWith(`/${a}`);

export const isUnfiltered = ({ targets, filters }: CheckScope) => targets.length + filters.length === 0;

const keyOf = ({ runner, targets, filters }: CheckScope) => JSON.stringify([runner, targets, filters]);

export const isSameCheck = (a: CheckScope, b: CheckScope) => keyOf(a) === keyOf(b) && sameFolder(a, b);

const mayBeSameSuite = (a: CheckScope, b: CheckScope) =>
  a.kind === b.kind && a.kind !== "other" && a.suite === b.suite && (!a.tool || !b.tool || a.tool === b.tool);

/** A project has one linter or compiler as a rule, but often several test runners, of which its task runs any. */
function isSameSuite(now: CheckScope, before: CheckScope): boolean {
  if (now.runner === before.runner) return true;
  const mayBeOneOfSeveral = now.kind === "tests" && now.runner === now.tool && !before.tool;
  return mayBeSameSuite(now, before) && !mayBeOneOfSeveral;
}

/** Running `now` also runs everything that `before` does. */
export function covers(now: CheckScope, before: CheckScope): boolean {
  if (!sameFolder(now, before) || !isSameSuite(now, before)) return false;
  if (!now.filters.every((filter) => before.filters.includes(filter))) return false;
  const isWithin = (target: string) =>
    now.targets.some((parent) => target.startsWith(parent) && /^(?:$|[/:.])/.test(target.slice(parent.length)));
  return now.targets.length === 0 || (before.targets.length > 0 && before.targets.every(isWithin));
}

/** Each thing that failed has one of these words in its name. */
export const namesAll = ({ failing, complete }: Result, words: string[]) =>
  complete && failing.length > 0 && failing.every((name) => words.some((word) => name.includes(word)));

function isElsewhere(pass: CheckScope, scope: CheckScope, failure: Result): boolean {
  const files = failure.failing.filter((name) => /\w\.[a-z]{1,4}\b/.test(name));
  const places = files.length > 0 ? files : scope.targets;
  const overlaps = (place: string) => pass.targets.some((target) => place.includes(target) || target.includes(place));
  return pass.targets.length > 0 && places.length > 0 && !places.some(overlaps);
}

/**
 * `mended`: the pass ran what failed. `doubtful`: it may have, so that after an edit the failure no longer stands.
 * Null: it says nothing of the failure.
 */
export function effectOfPass(pass: CheckScope, scope: CheckScope, failure: Result): "mended" | "doubtful" | null {
  if (!sameFolder(pass, scope)) return null;
  const picked = pass.filters.filter((filter) => !scope.filters.includes(filter));
  const words = picked.length > 0 ? picked.flatMap((one) => alternativesOf(one.replace(/^\S+/, ""))) : pass.targets;
  if (covers(pass, scope) || (isSameSuite(pass, scope) && namesAll(failure, words))) return "mended";
  if (pass.umbrella && isUnfiltered(pass) && !scope.remote) {
    // One that printed only a linter's or a compiler's result may be no more than that.
    const ranMore = pass.kind === "other" || pass.kind === "tests";
    return pass.remote || (ranMore && scope.kind !== "tests") ? "mended" : "doubtful";
  }
  if (isElsewhere(pass, scope, failure)) return null;
  if (scope.kind === "build" && pass.kind === "tests") {
    // `go test` and `cargo test` compile what they test.
    const compiler = (scope.tool ?? scope.runner).split(" ")[0];
    return pass.tool?.split(" ")[0] === compiler ? "mended" : "doubtful";
  }
  const isSameTool = pass.tool !== undefined && pass.tool === scope.tool && pass.kind !== scope.kind;
  // No test could load, and another runner works: the first may not be the project's.
  const wasGuess = failure.blocked && scope.runner === scope.tool && pass.kind === scope.kind;
  return scope.kind === "other" || wasGuess || isSameTool || mayBeSameSuite(pass, scope) ? "doubtful" : null;
}
