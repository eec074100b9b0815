import { plainLines } from "@/lib/checks/lines";
import { findMissing } from "@/lib/checks/missing";
import { type CheckKind, type CheckReading, readCheckOutput } from "@/lib/checks/read-output";
import type { CheckResult } from "@/lib/protocol/events";
import { clip } from "@/lib/protocol/text";
import { digest, fingerprint } from "../steps/fingerprint";
import type { Result } from "./state";

/** The tail of a check's output that loops commonly keep. */
const TAIL_CHARS = 4000;
const FINGERPRINT_LINES = 60;
const TELLING = /^(?:E {2,}|\w*(?:Error|Exception)\b|error\b|Expected\b|Received\b|assertion\b|panic:)/;

export const printOf = (text: string) => Number.parseInt(digest(text), 36) || 1;
export const addPrints = (prints: number[]) => prints.reduce((all, print) => (all + print) >>> 0, 0);

export function kindByName(name: string): CheckKind {
  const says = (words: string) => new RegExp(`(?:^|[^a-z])(?:${words})(?:$|[^a-z])`, "i").test(name);
  if (says("types?|typecheck|tsc|mypy|pyright")) return "types";
  if (says("lint|eslint|biome|ruff|clippy|vet|flake8|pylint")) return "lint";
  if (says("tests?|specs?|unit|e2e|vitest|jest|mocha|pytest|unittest")) return "tests";
  return says("build|compile") ? "build" : "other";
}

function isOk(given: CheckResult, known: CheckReading | null, verdictOk: boolean): boolean {
  if (given.ok === false || given.failed || given.failing?.length) return false;
  // `pytest | tail` exits 0 whatever happens. A linter may be told to pass with complaints; a test runner may not.
  if (given.failed === undefined && known?.failed && (known.kind === "tests" || !given.ok)) return false;
  if (given.ok) return true;
  if (given.exitCode !== undefined) return given.exitCode === 0;
  return given.failed === 0 || given.failing !== undefined || known?.failed === 0 || verdictOk;
}

function quoteOf(lines: string[], failing: string[]): string | null {
  const text = lines.map((line) => line.trim()).filter(Boolean);
  const why = text.find((line) => TELLING.test(line) && !failing.some((name) => name.includes(line.slice(-20))));
  const shown = failing.length > 0 ? [...failing.slice(0, 3), ...(why ? [why] : [])] : why ? [why] : text.slice(-3);
  return shown.map((line) => clip(line, 160)).join("\n") || null;
}

/** Whether the check never got as far as judging the work. */
function neverStarted(reading: CheckReading | null): boolean {
  if (!reading || reading.blocked || reading.kind === "other" || reading.passed === 0) return true;
  return reading.failing.length > 0 && reading.failing.every((name) => /\bTS(?:2307|2688) /.test(name));
}

/** What the sender says of a check comes first. Its output fills in the rest. */
export function readResult(given: CheckResult, verdictOk: boolean): Result {
  const output = given.output ?? "";
  const known = readCheckOutput(output);
  const ok = isOk(given, known, verdictOk);
  const reading = known ?? (ok ? null : readCheckOutput(output, { failed: true }));
  const lines = ok ? [] : plainLines(output);

  const passed = given.passed ?? reading?.passed ?? null;
  const skipped = given.skipped ?? reading?.skipped ?? null;
  const named = given.failing?.length ? given.failing : given.failed === 0 ? [] : (reading?.failing ?? []);
  const failing = ok ? [] : [...new Set(named.map((name) => clip(name, 200)))];
  const count = ok ? 0 : Math.max(failing.length, given.failed ?? (given.failing?.length || reading?.failed) ?? 0);
  const cut =
    given.failed === undefined &&
    !given.failing?.length &&
    count > 0 &&
    count === failing.length &&
    (reading?.tool === "tsc" || reading?.tool === "other") &&
    Math.abs(output.length - TAIL_CHARS) <= 10 &&
    !/^Found \d/m.test(lines.slice(-40).join("\n"));
  const complete = ok || (count > 0 && failing.length >= count && !cut);
  const blocked = !ok && (reading?.blocked ?? false);
  const kind = reading && reading.kind !== "other" ? reading.kind : kindByName(given.name);
  const ran = reading?.ran !== undefined && reading.passed === passed ? reading.ran : (passed ?? 0) + count;

  const identity = () => {
    if (complete || cut) return failing.toSorted().join("\n");
    // Which names survive a cut is chance, so only the count is compared.
    if (count > 1 || (count === 1 && known)) return String(count);
    const whole = output.length >= TAIL_CHARS - 10 ? lines.slice(1) : lines;
    return fingerprint(whole.slice(-FINGERPRINT_LINES).join("\n"));
  };

  return {
    name: given.name,
    kind,
    ok,
    empty: ok && passed === 0 && checksTests(given, kind, known),
    passed,
    skipped,
    ran: passed === null || blocked ? null : ran,
    failures: ok ? 0 : Math.max(1, count),
    counted: ok ? passed !== null || reading !== null || given.failed !== undefined : count > 0,
    cut,
    blocked,
    failing,
    complete,
    print: ok ? 0 : printOf(`${given.name}\n${identity()}`),
    quote: ok ? null : quoteOf(lines, failing),
    missing: !ok && neverStarted(reading) ? (findMissing(lines) ?? missingByExitCode(given)) : null,
    unnamed: false,
  };
}

/** A linter that reports "0 passed, 0 failed" is clean, unless its own output says that it found no files. */
const checksTests = (given: CheckResult, kind: CheckKind, known: CheckReading | null) =>
  kind === "tests" || kind === "other" || known?.passed === 0 || Boolean(given.skipped);

const missingByExitCode = (given: CheckResult) =>
  given.exitCode === 127 ? { what: "its command is missing", line: "Exit code 127" } : null;
