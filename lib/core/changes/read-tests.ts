// Finds tests in one side of a hunk. A hunk is a fragment that no parser would take, so this goes by lines and indentation.

import { type Language, languageOf, mayHoldTests } from "./check-files";
import type { DiffLine, Hunk } from "./parse-patch";
import { codeOf, indentOf } from "./quote-lines";

/** As much of a test or suite as a hunk shows, without comments and blank lines. */
export interface TestBlock {
  /** Absent if the hunk begins inside something that it does not name. */
  name?: string;
  isSuite: boolean;
  declaration?: DiffLine;
  /** Its annotations and its declaration. */
  head: DiffLine[];
  body: DiffLine[];
  hunk: Hunk;
}

interface Syntax {
  /** Each captures the name, as `name`. */
  test: RegExp;
  suite?: RegExp;
  comment: RegExp;
  annotation?: RegExp;
  /** Without this annotation, a function is no test. */
  marker?: RegExp;
}

const TITLE = /(?<quote>["'`])(?<name>(?:\\.|(?!\k<quote>)[^\\])+)\k<quote>/.source;
const titled = (start: RegExp) => new RegExp(`${start.source}\\s*${TITLE}`);
const SLASHES = /^(?:\/\/|\/\*|\* |\*\/|\*$)/;

const SYNTAX: Record<Language, Syntax[]> = {
  js: [
    {
      test: titled(
        /^(?:(?:await )?(?:t\.|Deno\.)?[xf]?(?:it|test|specify)(?!\.(?:describe|step))(?:\.\w+){0,3}(?:\(.*\))?|\](?: as const)?\))\(/,
      ),
      suite: titled(/^(?:test\.)?[xf]?(?:describe|context|suite)(?:\.\w+){0,3}(?:\(.*\))?\(/),
      comment: SLASHES,
    },
  ],
  python: [
    { test: /^(?:async )?def (?<name>test\w*)\(/, suite: /^class (?<name>\w+)/, comment: /^#/, annotation: /^@/ },
  ],
  go: [
    { test: /^func (?:\(\w+ \*?\w+\) )?(?<name>(?:Test|Example|Fuzz)\w*)\(/, comment: SLASHES },
    { test: titled(/^t\.Run\(/), comment: SLASHES },
  ],
  rust: [
    {
      test: /^(?:pub )?(?:async )?fn (?<name>\w+)/,
      comment: SLASHES,
      annotation: /^#\[/,
      marker: /^#\[(?:\w+::)?(?:rs)?test\b/,
    },
  ],
  java: [
    {
      test: /\b(?:void|fun) `?(?<name>[\w ]+)`?\(/,
      suite: /^(?:\w+ ){0,3}class (?<name>\w+)/,
      comment: SLASHES,
      annotation: /^@/,
      marker: /^@(?:Parameterized|Repeated)?Test\b/,
    },
  ],
  ruby: [
    {
      test: titled(/^[xf]?(?:it|specify|scenario|test)[ (]/),
      suite: titled(/^(?:RSpec\.)?[xf]?(?:describe|context)[ (]/),
      comment: /^#/,
    },
    { test: /^def (?<name>test_\w+)/, suite: /^(?:RSpec\.)?[xf]?describe (?<name>[A-Z][\w:]*)/, comment: /^#/ },
  ],
};

function declared(language: Language, code: string, annotations: string[]) {
  for (const { test, suite, marker } of SYNTAX[language]) {
    const isMarked = !marker || [...annotations, code].some((line) => marker.test(line));
    const name = isMarked ? test.exec(code)?.groups?.name : undefined;
    const either = name ?? suite?.exec(code)?.groups?.name;
    if (either) return { name: either.replace(/\\(["'`])/g, "$1"), isSuite: name === undefined };
  }
  return undefined;
}

/** A hunk's heading is one line, without the annotation that makes a function a test. */
const MARKERS = ["#[test]", "@Test"];
const MAX_TEST_LINES = 500;
const MAX_HEADING_CHARS = 300;

/** For a whole file: the declaration of the test that a line number is inside, or "". */
export function enclosingTest(path: string, file: string): (line: number) => string {
  const language = languageOf(path);
  if (!language || !mayHoldTests(path)) return () => "";
  const lines = file.split("\n");
  const depthOf = (text: string) => text.search(/\S/);
  return (line) => {
    let depth = depthOf(lines.slice(line - 1, line + 9).find((text) => text.trim()) ?? "");
    for (let at = line - 2; at >= Math.max(0, line - MAX_TEST_LINES) && depth > 0; at--) {
      const text = lines[at] ?? "";
      const code = text.trim();
      if (code === "" || depthOf(text) >= depth || /^[)\]}]/.test(code) || code.length > MAX_HEADING_CHARS) continue;
      const annotations = lines.slice(Math.max(0, at - 3), at).map((above) => above.trim());
      if (declared(language, code, annotations)?.isSuite === false) return code;
      depth = depthOf(text);
    }
    return "";
  };
}

function codeLines(hunk: Hunk, side: "old" | "new", comment: RegExp): DiffLine[] {
  let isInComment = false;
  return hunk.lines.filter((line) => {
    if (line.kind === (side === "old" ? "added" : "removed")) return false;
    const code = codeOf(line);
    const wasInComment = isInComment;
    isInComment = (wasInComment || code.startsWith("/*")) && !line.text.includes("*/");
    return code !== "" && !wasInComment && !comment.test(code);
  });
}

/** The first block is what the hunk begins in, and may be empty. */
export function readTests(hunk: Hunk, side: "old" | "new", language: Language): TestBlock[] {
  const { comment = SLASHES, annotation } = SYNTAX[language][0] ?? {};
  // A snapshot heads a hunk with the test that it begins in, and git with the last unindented line above it.
  const above = declared(language, hunk.heading, MARKERS);
  const name = above?.isSuite ? undefined : above?.name;
  let current: TestBlock | undefined = { name, isSuite: false, head: [], body: [], hunk };
  const blocks = [current];
  let indent = name === undefined ? -1 : 0;
  let annotations: DiffLine[] = [];
  const lines = codeLines(hunk, side, comment);
  for (const [index, line] of lines.entries()) {
    const next = lines[index + 1];
    // A formatter puts a long title on a line of its own.
    const code = codeOf(line) + (next && codeOf(line).endsWith("(") ? codeOf(next) : "");
    const found = declared(language, code, annotations.slice(-10).map(codeOf));
    const [first] = annotations;
    const closes = /^(?:[)\]}]|end$)/.test(code);
    if (found) {
      current = { ...found, declaration: line, head: [...annotations, line], body: [], hunk };
      blocks.push(current);
      [indent, annotations] = [indentOf(line), []];
    } else if (annotation?.test(code) || (first && (closes || indentOf(line) > indentOf(first))))
      annotations.push(line);
    else {
      annotations = [];
      if (indentOf(line) <= indent && !closes) current = undefined;
      current?.body.push(line);
    }
  }
  return blocks;
}
