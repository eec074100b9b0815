import { findMissing } from "@/lib/core/checks/missing";
import { readOwnTool } from "@/lib/core/checks/own-tool";
import { type CheckKind, type CheckReading, readCheckOutput } from "@/lib/core/checks/read-output";
import { has, plainLines } from "@/lib/core/checks/shared/lines";
import type { CheckResult } from "@/lib/protocol/events";
import { clip } from "@/lib/text/format";
import { digest, fingerprint } from "../steps/fingerprint";
import type { Result } from "./state";

/** The tail of a check's output that loops commonly keep. */
const TAIL_CHARS = 4000;
const FINGERPRINT_LINES = 60;
const TELLING = /^(?:E {2,}|\w*(?:Error|Exception)\b|error\b|Expected\b|Received\b|assertion\b|panic:)/;

const hashOf = (text: string) => Number.parseInt(digest(text), 36) || 1;
export const addHashes = (hashes: number[]) => hashes.reduce((all, hash) => (all + hash) >>> 0, 0);

const anyOf = (words: string) => new RegExp(`(?:^|[^a-z])(?:${words})(?:$|[^a-z])`, "i");
const KIND_WORDS: [CheckKind, RegExp][] = [
  ["types", anyOf("types?|type-?check|tsc|tsgo|mypy|pyright")],
  ["lint", anyOf("[a-z]*lint|biome|ruff|clippy|vet|flake8")],
  ["tests", anyOf("tests?|specs?|unit|e2e|vitest|jest|mocha|pytest|unittest|ctest|bats|rspec|phpunit|[tn]ox")],
  ["build", anyOf("build|compile")],
];

/** The first word that says anything decides, since `pytest tests/test_types.py` runs tests. */
export function kindByName(name: string): CheckKind {
  for (const word of name.split(" ", 4)) {
    const found = KIND_WORDS.find(([, words]) => words.test(word));
    if (found) return found[0];
  }
  return "other";
}

function isOk(given: CheckResult, known: CheckReading | null, verdictOk: boolean): boolean {
  if (given.ok === false || given.failed || given.failing?.length) return false;
  // `pytest | tail` exits 0 whatever happens. A linter may be told to pass with complaints; tests and types may not.
  if (given.failed === undefined && known?.failed && (known.kind === "tests" || known.kind === "types" || !given.ok))
    return false;
  if (given.ok) return true;
  if (given.exitCode !== undefined) return given.exitCode === 0;
  return given.failed === 0 || given.failing !== undefined || known?.failed === 0 || verdictOk;
}

function quoteOf(lines: string[], failing: string[]): string | null {
  const text = lines.map((line) => line.trim()).filter(Boolean);
  const first = failing.slice(0, 3);
  const why = text.find((line) => TELLING.test(line) && !first.some((name) => name.includes(line.slice(-20))));
  const shown = why ? [...first, why] : first;
  return (shown.length > 0 ? shown : text.slice(-3)).map((line) => clip(line, 160)).join("\n") || null;
}

/** Whether the check never got as far as judging the work. */
function neverStarted(reading: CheckReading | null): boolean {
  if (!reading || reading.blocked || reading.kind === "other" || reading.passed === 0) return true;
  return reading.failing.length > 0 && reading.failing.every((name) => /\bTS(?:2307|2688) /.test(name));
}

/** Some tools print no total, so from the tail of their output there is only a lower bound. */
function lacksTotal(reading: CheckReading | null, output: string, lines: string[]): boolean {
  if (!reading?.failed || reading.failed !== reading.failing.length) return false;
  const isTail = Math.abs(output.length - TAIL_CHARS) <= 10;
  return isTail && (reading.tool === "tsc" || reading.tool === "other") && !has(lines, /^Found \d/);
}

/** What the sender says of a check comes first. Its output fills in the rest. */
export function readResult(given: CheckResult, verdictOk: boolean): Result {
  const output = given.output ?? "";
  const known = readCheckOutput(output);
  const ok = isOk(given, known, verdictOk);
  const lines = ok ? [] : plainLines(output);
  const reading = known ?? (ok ? null : readOwnTool(lines));

  // A sender that ran the check and counted its failures saw the whole output. The tail may show only an empty package.
  const sawMore = given.exitCode !== undefined && given.failed !== undefined && output.length >= TAIL_CHARS - 10;
  // A sender that counts skipped tests and no passed ones has left out a zero.
  const passed = given.passed ?? (sawMore ? null : reading?.passed) ?? (ok && given.skipped && !reading ? 0 : null);
  const skipped = given.skipped ?? reading?.skipped ?? null;
  const named = given.failing?.length ? given.failing : given.failed === 0 ? [] : (reading?.failing ?? []);
  const failing = ok ? [] : [...new Set(named.map((name) => clip(name, 200)))];
  const count = ok ? 0 : Math.max(failing.length, given.failed ?? (given.failing?.length || reading?.failed) ?? 0);
  const cut = given.failed === undefined && !given.failing?.length && lacksTotal(reading, output, lines);
  const complete = ok || (count > 0 && failing.length >= count && !cut);
  const blocked = !ok && (reading?.blocked ?? false);
  const kind = reading && reading.kind !== "other" ? reading.kind : kindByName(given.name);
  const ran = reading?.ran !== undefined && reading.passed === passed ? reading.ran : (passed ?? 0) + count;

  const identity = () => {
    if (complete || cut) return failing.toSorted().join("\n");
    // Which names survive a cut is chance, so only the count is compared.
    if (count > 0 && ((known && known.tool !== "summary") || (given.failed ?? 0) > 1)) return String(count);
    if (count === 0 && passed !== null) return `${passed} passed`;
    const whole = output.length >= TAIL_CHARS - 10 ? lines.slice(1) : lines;
    return fingerprint(whole.slice(-FINGERPRINT_LINES).join("\n"));
  };

  const empty = ok && ((passed === 0 && checksTests(given, kind, known)) || passedOnNothing(given));
  return {
    name: given.name,
    kind,
    ok,
    empty: empty && !given.allowEmpty,
    ...(empty && given.allowEmpty ? { waived: true } : {}),
    passed,
    skipped,
    ran: passed === null || blocked ? null : ran,
    failures: ok ? 0 : Math.max(1, count),
    counted: ok ? passed !== null || reading !== null || given.failed !== undefined : count > 0,
    cut,
    blocked,
    failing,
    complete,
    hash: ok ? 0 : hashOf(`${given.name}\n${identity()}`),
    quote: ok ? null : quoteOf(lines, failing),
    missing: !ok && neverStarted(reading) ? (findMissing(lines) ?? missingByExitCode(given)) : null,
    unnamed: false,
    ...((given.flaky ?? reading?.flaky ?? 0) > 0 && { retried: true }),
  };
}

/** A linter that reports "0 passed, 0 failed" is clean, unless its own output says that it found no files. */
const checksTests = (given: CheckResult, kind: CheckKind, known: CheckReading | null) =>
  kind === "tests" || kind === "other" || known?.passed === 0 || Boolean(given.skipped);

/** With this option, Playwright prints nothing at all when it finds no tests. */
const passedOnNothing = ({ command, output, passed }: CheckResult) =>
  Boolean(command?.includes("--pass-with-no-tests")) && output?.trim() === "" && !passed;

const missingByExitCode = (given: CheckResult) =>
  given.exitCode === 127 ? { what: "its command is missing", line: "Exit code 127" } : null;
