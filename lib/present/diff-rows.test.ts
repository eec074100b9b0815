import { expect, test } from "vitest";
import { parsePatch } from "@/lib/core/changes/parse-patch";
import { isGenerated } from "./changed-file";
import { diffRows, piecesOf } from "./diff-rows";
import { findRow } from "./line-comments";

const rowsOf = (...lines: string[]) => diffRows(parsePatch(`@@ -1,99 +1,99 @@\n${lines.join("\n")}\n`)[0]?.hunks ?? []);
const drawn = (lines: string[]) =>
  rowsOf(...lines).map(
    (row) =>
      piecesOf(row)
        .map(({ text, changed }) => (changed ? `[${text}]` : text))
        .join("") + (row.showsCrlf ? " CRLF" : ""),
  );

test.each([
  ["a word", ['-it("rounds", f)', '+it.skip("rounds", f)'], ['it("rounds", f)', 'it[.skip]("rounds", f)']],
  ["unlike lines", ["-return total;", "+throw new Error()"], ["return total;", "throw new Error()"]],
  [
    "a line after an inserted one",
    ["-let a = 1;", "+// why", "+let a = 2;"],
    ["let a = [1];", "// why", "let a = [2];"],
  ],
  ["indentation", ["-\tgo()", "+  go()"], ["[→]go()", "[··]go()"]],
  ["space at the end", ["+go() "], ["go()[·]"]],
  ["a changed line end", ["-go()", "+go()\r"], ["go()", "go() CRLF"]],
  ["a file that is all CRLF", [" a\r", "+b\r"], ["a", "b"]],
])("marks %s", (_, lines, expected) => expect(drawn(lines)).toEqual(expected));

test.each([
  ["its own line", { line: 2, quote: "}" }, 2],
  ["a line that moved", { line: 40, quote: "total()" }, 3],
  ["a line that has been replaced since", { line: 1, quote: "sum()" }, 0],
  ["no line among several alike", { line: 40, quote: "}" }, undefined],
  ["no other text at its number", { line: 2, quote: "gone()" }, undefined],
  ["no line by its number in another snapshot", { line: 2 }, undefined],
])("a comment finds %s", (_, place, index) => {
  expect(findRow(rowsOf("-sum()", "+add()", " }", "+total()", " }"), place, false)?.index).toBe(index);
});

test("generated files are known by name", () => {
  const generated = [
    "package-lock.json",
    "a/Cargo.lock",
    "go.sum",
    "a.min.js",
    "t/a.ts.snap",
    "dist/a.js",
    "a/generated/b.ts",
  ];
  const written = ["src/lock.ts", "distance/a.js", "src/generated-report.ts", "scripts/build/run.ts"];
  expect([...generated, ...written].filter((path) => isGenerated({ path }))).toEqual(generated);
});
