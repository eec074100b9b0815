import fc from "fast-check";
import { expect, test } from "vitest";
import { seed } from "@/tests/support/seed";
import { joinFiles } from "./file-changes";
import { parsePatch } from "./parse-patch";

const EDIT = "@@ -1 +1 @@\n-old\n+new\n";
const GIT = `diff --git a/x b/x\nindex 1a..2b 100644\n--- a/x\n+++ b/x\n${EDIT}`;

test.each([
  ["an edit", GIT, [{ path: "x", status: "modified", added: 1, removed: 1, damaged: false, text: GIT }]],
  [
    "a quoted name",
    'diff --git "a/\\303\\240\\n" "b/\\303\\240\\n"\nnew file mode 100644\n',
    [{ path: "à\n", status: "added" }],
  ],
  ["a name that ends in a space", `diff --git a/x  b/x \n--- a/x \t\n+++ b/x \t\n${EDIT}`, [{ path: "x " }]],
  ["a rename", "diff --git a/x b/y z\nrename from x\nrename to y z\n", [{ path: "y z", from: "x", status: "renamed" }]],
  ["a mode", "diff --git a/x b/x\nold mode 100644\nnew mode 100755\n", [{ newMode: "100755", hunks: [] }]],
  ["a binary", `diff --git a/i b/i\nBinary files a/i and b/i differ\n${GIT}`, [{ binary: true }, { binary: false }]],
  [
    "a file that became a link",
    "diff --git a/x b/x\ndeleted file mode 100644\n@@ -1 +0,0 @@\n-a\ndiff --git a/x b/x\nnew file mode 120000\n@@ -0,0 +1 @@\n+b\n",
    [{ status: "modified", oldMode: "100644", newMode: "120000", added: 1, removed: 1 }],
  ],
  [
    "plain diffs",
    `--- x.orig\t2026-01-01\n+++ x\t2026-01-02\n${EDIT}Only in a: z\n--- a/y\n+++ /dev/null\n@@ -1 +0,0 @@\n-y\n`,
    [
      { path: "x", status: "modified", damaged: false },
      { path: "y", status: "deleted" },
    ],
  ],
  ["lines that look like headers", "--- x\n+++ x\n@@ -1 +1 @@\n--- a\n+++ b\n", [{ path: "x", added: 1, removed: 1 }]],
  ["a cut hunk", `--- y\n+++ y\n@@ -1,9 +1,9 @@\n+a\n${GIT}`, [{ added: 1, damaged: true }, { damaged: false }]],
  ["more lines than announced", `${GIT}+extra\n`, [{ added: 2, damaged: true }]],
  ["what is no diff", "hello\n", []],
])("%s", (_, patch, files) => expect(parsePatch(patch)).toMatchObject(files));

test("lines keep their numbers, their CR and a missing newline", () => {
  const [file] = parsePatch("--- x\n+++ x\n@@ -7,2 +9,2 @@ f()\n a\r\n-b\r\n+b\n\\ No newline at end of file\n");
  expect(file?.hunks[0]?.lines).toEqual([
    { kind: "context", text: "a\r", oldLine: 7, newLine: 9 },
    { kind: "removed", text: "b\r", oldLine: 8 },
    { kind: "added", text: "b", newLine: 10, noNewline: true },
  ]);
});

test("any jumble of a diff's lines is read, and a file's own text reads the same again", () => {
  const line = fc.constantFrom(
    ...GIT.split("\n"),
    'diff --git "a/\\9',
    "@@ -x",
    "\\ No",
    "rename to",
    " same",
    "@@ -0,0 +1,2 @@",
  );
  fc.assert(
    fc.property(fc.array(line, { maxLength: 30, size: "max" }), (lines) => {
      for (const { text, hunks } of parsePatch(lines.join("\n"))) expect(parsePatch(text)[0]?.hunks).toEqual(hunks);
    }),
    { seed, numRuns: 500 },
  );
});

test("a listed file finds its part under a folder's name, and what is not listed is kept", () => {
  const files = joinFiles([{ path: "src/x" }], `--- old/src/x\n+++ new/src/x\n${EDIT}${GIT}`, "not_sent");
  expect(files.map(({ change }) => [change.path, change.added])).toEqual([
    ["src/x", 1],
    ["x", 1],
  ]);
});
