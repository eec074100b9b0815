import type { CheckKind } from "@/lib/core/checks/shared/reading";
import { clip, plural } from "@/lib/text/format";
import { type Check, failingChecks, type Track } from "./state";

const NOUNS: Record<CheckKind, string> = {
  tests: "test",
  types: "type error",
  lint: "lint error",
  build: "build error",
  other: "failure",
};

export const code = (name: string) => `\`${clip(name.replaceAll("`", "'").replace(/\s+/g, " "), 80)}\``;

export const nameOf = (check: Check) => (check.unnamed && check.judge === null ? "the verdict" : code(check.name));

export const capitalize = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export const about = (track: Track) => (track.subject === null ? "" : ` for ${code(track.subject)}`);

/** What the failures are: "test", "type error", "check", or "failure" for a mixture. */
export function nounOf(checks: Check[]): string {
  const nouns = new Set(checks.map((check) => (check.counted ? NOUNS[check.kind] : "check")));
  if (checks.some((check) => check.kind === "tests" && check.blocked)) return "failure";
  return nouns.size === 1 ? ([...nouns][0] ?? "failure") : "failure";
}

/** Tests and checks fail. Errors are simply there. */
export const fails = (noun: string) => noun === "test" || noun === "check";

/** "3 tests failing", "6 type errors", "`review` failing". With `still`, they were there before. */
export function failuresOf(track: Track, still = false): string {
  const checks = failingChecks(track);
  const count = track.rounds.at(-1)?.failures ?? 0;
  const failing = still ? "still failing" : "failing";
  const [only] = checks;
  if (only?.unnamed && only.judge === null && count === 1) return `checks ${failing}`;
  if (only && count === 1 && !only.counted) return `${nameOf(only)} ${failing}`;
  const noun = nounOf(checks);
  const amount = `${checks.some((check) => check.cut) ? "at least " : ""}${plural(count, noun)}`;
  if (fails(noun)) return `${amount} ${failing}`;
  return still ? `${amount} left` : amount;
}

/** "214 tests pass", "`lint` passes", "3 checks pass". */
export function passesOf(checks: Check[]): string {
  const tests = checks.reduce((all, check) => all + (check.kind === "lint" ? 0 : (check.passed ?? 0)), 0);
  if (tests > 0) return `${plural(tests, "test")} ${tests === 1 ? "passes" : "pass"}`;
  if (checks.every((check) => check.waived)) return "no tests ran";
  const [only] = checks;
  return only && checks.length === 1 ? `${nameOf(only)} passes` : `${plural(checks.length, "check")} pass`;
}

/** Why a pass proves nothing. */
export function doubtOf(check: Check): string {
  if (check.wrong) return `${nameOf(check)} passed, but a reviewer marked that as wrong`;
  if (!check.empty)
    return `${nameOf(check)} passed with ${plural(check.ran ?? 0, "test")}, down from ${check.expected}`;
  if (check.skipped) return `${nameOf(check)} passed, but every test was skipped`;
  return `${nameOf(check)} passed without ${check.kind === "lint" ? "checking any files" : "running any tests"}`;
}
