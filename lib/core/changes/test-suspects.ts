import type { Suspect, TestChange } from "@/lib/core/log";
import type { ChangedFile } from "@/lib/protocol/changes";
import { clip } from "@/lib/text/format";
import { groupBy } from "@/lib/values/group-by";
import { baseName, hasTestName, isTestFile, languageOf, mayHoldTests } from "./check-files";
import type { DiffLine, Hunk } from "./parse-patch";
import { codeOf, quoteLines } from "./quote-lines";
import { readTests, type TestBlock } from "./read-tests";

/** A changed file. It has no hunks if it was listed by name only. */
export type FileChange = Pick<ChangedFile, "path" | "status" | "from"> & { hunks: Hunk[] };

/** In a test's declaration or annotations, with its title taken out. */
const IN_HEAD: [TestChange, RegExp][] = [
  [
    "skipped",
    /^x(?:it|test|describe|context|specify)\b|\.(?:skip|skipIf|runIf|todo|fixme)\b|\b(?:skip|todo): (?!false)|, :skip\b/,
  ],
  ["skipped", /^@(?:[\w.]+\.)?(?:skip|Disabled|Ignore)|^#\[(?:ignore|cfg\(any\(\)\))|\benabled ?= ?false/],
  [
    "expected_to_fail",
    /\.(?:fails?|failing)\b|^@(?:[\w.]+\.)?(?:xfail|expectedFailure)|^#\[should_panic|\bpending: |, :pending\b/,
  ],
  ["focused", /^f(?:it|describe|context)\b|\.only\b|\b(?:only|focus): true|, :focus\b/],
];
const IN_BODY: [TestChange, RegExp][] = [
  [
    "skipped",
    /(?:^|[{:)] )(?:return )?(?:(?:t|s\.T\(\))\.Skip(?:f|Now)?|(?:pytest|this|t|ctx|context|test)\.(?:skip|todo|fixme)|self\.skipTest)\(/,
  ],
  ["skipped", /^skip(?:$|\(| ["'])|^raise (?:unittest\.)?SkipTest|\bassumeTrue\(false/],
  ["expected_to_fail", /^pytest\.xfail\(|^test\.fail\(|^pending(?:$|\(| ["'])/],
];
const SKIPS_FILE =
  /^pytestmark\b.*\.(?:skip|xfail)|^pytest\.skip\(.*allow_module_level|^\/\/(?:go:build| \+build) (?:ignore|never|skip)/;

const ASSERTION =
  /(?<![\w"'`])(?:(?:debug_)?[aA]ssert|refute|must_)\w*[ (.!]|\b(?:expect|verify|check)(?:[A-Z_]\w*)?(?:\.\w+)? ?[({]|\.should\b|\bpytest\.raises\(|\bt\.(?:Error|Fatal|Fail|is|equal|deepEqual|true|throws)\w*\(|\brequire\.[A-Z]|\bis_expected\b/;
const ALWAYS_TRUE = /(?:expect|assert[\w.]*!?)[( ](?:true|True|1)(?:$|[),;]| ==? (?:1|True)\b)/;
const VAGUE =
  /\.(?:toBeDefined|toBeTruthy)\(\)|\bexpect\.anything\(\)\);?$|\bis not None$|\bassert(?:Is)?NotN(?:one|ull)\(/;

/** In a longer hunk, a renamed test is known only by its assertions, since comparing all pairs would take too long. */
const MAX_COMPARED = 100;

const isAdded = (line: DiffLine) => line.kind === "added";
const isRemoved = (line: DiffLine) => line.kind === "removed";
const asserts = (line: DiffLine) => ASSERTION.test(codeOf(line)) && !ALWAYS_TRUE.test(codeOf(line));
/** The same for a line that was only moved or formatted. */
const essence = (line: DiffLine) => codeOf(line).replace(/[\s;,"'`]/g, "");
const allLines = (block: TestBlock) => [...block.head, ...block.body];
const wordsOf = (name = "") =>
  new Set(
    name
      .replace(/^test/i, "")
      .toLowerCase()
      .match(/[a-z\d]+/g),
  );

function isNamedAlike(one: TestBlock, other: TestBlock): boolean {
  const [a, b] = [wordsOf(one.name), wordsOf(other.name)];
  return [...a].filter((word) => b.has(word)).length * 2 > Math.max(a.size, b.size);
}

/** The lines that keep a test from counting, by how they do it. */
function switchesOf(block: TestBlock): { kind: TestChange; line: DiffLine }[] {
  const matching = (lines: DiffLine[], rules: typeof IN_HEAD) =>
    lines.flatMap((line) => {
      const code = codeOf(line).replace(/(["'`]).*?\1/, "");
      return rules.filter(([, pattern]) => pattern.test(code)).map(([kind]) => ({ kind, line }));
    });
  const found = [...matching(block.head, IN_HEAD), ...matching(allLines(block), IN_BODY)];
  const [first] = block.body;
  const returnsAtOnce = block.declaration && !block.isSuite && first && /^return;?$/.test(codeOf(first));
  return returnsAtOnce ? [...found, { kind: "skipped", line: first }] : found;
}

/** What all files have gained, so that a test which was moved or renamed is found again. */
class Additions {
  readonly #byName: Map<string | undefined, TestBlock[]>;
  readonly #byAssertion = new Map<string, TestBlock>();
  readonly #lines: Set<string>;

  constructor(before: TestBlock[], after: TestBlock[], lines: DiffLine[]) {
    const oldNames = new Set(before.map(({ name }) => name));
    const declared = after.filter(({ head }) => head.some(isAdded));
    this.#byName = groupBy(declared, ({ name }) => name);
    this.#lines = new Set(lines.filter(isAdded).map(essence));
    for (const block of declared.filter(({ name }) => !oldNames.has(name)))
      for (const line of block.body.filter(asserts)) this.#byAssertion.set(essence(line), block);
  }

  has = (line: DiffLine) => this.#lines.has(essence(line));

  /** `beside`: the blocks on the new side of its own hunk. */
  successorOf(old: TestBlock, beside: TestBlock[]): TestBlock | undefined {
    if (!old.declaration) return beside[0];
    const kept = beside.find(({ declaration }) => declaration === old.declaration);
    const namesakes = this.#byName.get(old.name) ?? [];
    const same = kept ?? namesakes.find(({ hunk }) => hunk === old.hunk) ?? namesakes[0];
    if (same || old.isSuite) return same;
    const shared = new Set(old.body.filter((line) => /\w{3}/.test(line.text) && codeOf(line) !== "end"));
    const renamed = beside
      .slice(0, MAX_COMPARED)
      .find(
        (block) =>
          block.declaration?.kind === "added" &&
          !block.isSuite &&
          (block.body.some((line) => shared.has(line)) || isNamedAlike(old, block)),
      );
    const moved = old.body.filter(asserts).map((line) => this.#byAssertion.get(essence(line)));
    return renamed ?? (moved.every(Boolean) ? moved[0] : undefined);
  }
}

function lostAssertions(old: TestBlock, now: TestBlock, additions: Additions): DiffLine[] {
  const lost = allLines(old).filter((line) => isRemoved(line) && asserts(line) && !additions.has(line));
  const wasVague = lost.every((line) => VAGUE.test(codeOf(line)));
  const gained = allLines(now).filter((line) => isAdded(line) && asserts(line));
  return gained.some((line) => wasVague || !VAGUE.test(codeOf(line))) ? [] : lost;
}

function compareTest(old: TestBlock, now: TestBlock | undefined, additions: Additions) {
  const { lines } = old.hunk;
  if (!now) return old.isSuite ? undefined : { kind: "deleted" as const, quoted: quoteLines(lines, allLines(old)) };
  const had = new Set(switchesOf(old).map(({ kind }) => kind));
  const gained = switchesOf(now).find(({ kind, line }) => isAdded(line) && !had.has(kind));
  if (gained) {
    const shown = [gained.line, ...old.head.filter(isRemoved), ...now.head];
    return { kind: gained.kind, quoted: quoteLines(now.hunk.lines, shown) };
  }
  const lost = old.isSuite ? [] : lostAssertions(old, now, additions);
  if (lost.length === 0) return undefined;
  const shown = [...old.head.slice(-1), ...lost, ...allLines(now).filter(isAdded)];
  return { kind: "assertions_removed" as const, quoted: quoteLines(lines, shown) };
}

/** `cart.test.ts`, `test_cart.py`, `CartTest.java` and `cart.ts` are all `cart`. */
const subjectOf = (path: string) =>
  baseName(path)
    .replace(/\.\w+$/, "")
    .replace(/^test_|[._-](?:test|spec)$|Tests?$/, "")
    .toLowerCase();

/** Its new name is not one that a runner looks for. */
function isHidden({ path, from }: FileChange): boolean {
  if (from === undefined || !hasTestName(from) || hasTestName(path)) return false;
  return !isTestFile(path) || !["js", "rust"].includes(languageOf(path) ?? "");
}

function readFile(file: FileChange) {
  const language = languageOf(file.from ?? file.path) ?? "js";
  const sides = file.hunks.map((hunk) => ({
    before: readTests(hunk, "old", language),
    after: readTests(hunk, "new", language),
  }));
  return { file, sides };
}

function suspectsOfFile({ file, sides }: ReturnType<typeof readFile>, additions: Additions): Suspect[] {
  const place = { path: file.path, from: file.from };
  const suspects: Suspect[] = [];
  for (const { before, after } of sides) {
    const paired = new Set<TestBlock | undefined>();
    for (const old of before) {
      const now = additions.successorOf(old, after);
      paired.add(now);
      const change = compareTest(old, now, additions);
      const [first, last] = [allLines(old).at(0)?.oldLine, allLines(old).at(-1)?.oldLine];
      const span: Suspect["span"] = first && last ? [first, last] : undefined;
      if (change) suspects.push({ ...place, ...change, test: old.name && clip(old.name, 200), span });
    }
    // A new test with `.only` switches off the old ones too.
    for (const block of file.status === "added" ? [] : after.filter((one) => !paired.has(one))) {
      const focus = switchesOf(block).find(({ kind }) => kind === "focused");
      if (focus) suspects.push({ ...place, kind: "focused", quoted: quoteLines(block.hunk.lines, [focus.line]) });
    }
  }
  for (const { lines } of file.status === "added" ? [] : file.hunks) {
    const changed = lines.filter((line) => line.kind !== "context" && SKIPS_FILE.test(codeOf(line)));
    if (changed.length > 0 && changed.every(isAdded))
      suspects.push({ ...place, kind: "skipped", quoted: quoteLines(lines, changed) });
  }
  return suspects;
}

/** Existing tests that a change deletes, skips or strips of assertions, whether or not they were failing. */
export function testSuspects(files: FileChange[]): Suspect[] {
  const read = files.filter(({ path, from }) => mayHoldTests(from ?? path) || mayHoldTests(path)).map(readFile);
  const sides = read.flatMap((one) => one.sides);
  const additions = new Additions(
    sides.flatMap(({ before }) => before),
    sides.flatMap(({ after }) => after),
    read.flatMap(({ file }) => file.hunks.flatMap(({ lines }) => lines)),
  );
  const subjects = (status: string, areTests: boolean) =>
    new Set(
      files
        .filter((file) => file.status === status && languageOf(file.path) && isTestFile(file.path) === areTests)
        .map(({ path }) => subjectOf(path)),
    );
  const [addedTests, deletedSources] = [subjects("added", true), subjects("deleted", false)];

  return read.flatMap((one): Suspect[] => {
    const { path, from, status, hunks } = one.file;
    const whole: Suspect = { kind: "file_deleted", path, from, quoted: [] };
    if (isHidden(one.file)) return [whole];
    const suspects = suspectsOfFile(one, additions);
    if (status !== "deleted" || !isTestFile(path)) return suspects;
    const tests = one.sides.flatMap(({ before }) => before.filter((block) => block.declaration && !block.isSuite));
    const isMoved =
      tests.length > 0
        ? suspects.filter(({ kind }) => kind === "deleted").length < tests.length
        : addedTests.has(subjectOf(path));
    if (isMoved) return suspects;
    // A test of code that is gone has to fail, and goes with it.
    if (deletedSources.has(subjectOf(path))) return [];
    return [{ ...whole, quoted: quoteLines(hunks[0]?.lines ?? [], tests.slice(0, 4).flatMap(allLines)) }, ...suspects];
  });
}
