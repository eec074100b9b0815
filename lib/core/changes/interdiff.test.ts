import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { seed } from "@/tests/support/seed";
import { joinFiles } from "./file-changes";
import { interdiff } from "./interdiff";

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "interdiff-"));
afterAll(() => fs.rmSync(folder, { recursive: true }));
const env = { ...process.env, GIT_CONFIG_GLOBAL: os.devNull, GIT_CONFIG_NOSYSTEM: "1" };
const git = (args: string[], input = "") => execFileSync("git", args, { cwd: folder, env, input, encoding: "utf8" });
git(["init", "--quiet", "--initial-branch=main"]);

type Files = Record<string, { text: string; mode?: string }>;

/** Commits each set of files in one call of git, and gives their names. */
function commit(...states: Files[]): string[] {
  const names = states.map((_, at) => `refs/heads/state-${at}`);
  const entry = ([name, { text, mode = "100644" }]: [string, Files[string]]) =>
    `M ${mode} inline ${JSON.stringify(name)}\ndata ${Buffer.byteLength(text)}\n${text}\n`;
  const script = states.map(
    (files, at) =>
      `commit ${names[at]}\ncommitter t <t@t> 0 +0000\ndata 0\n${Object.entries(files).map(entry).join("")}`,
  );
  git(["fast-import", "--quiet", "--force"], script.join(""));
  return names;
}

const snapshot = (base = "", tree = "") => ({
  base,
  truncated: false,
  files: joinFiles([], git(["diff", "-M", base, tree]), "not_sent"),
});

function since(base: Files, reviewed: Files, current: Files, laterBase?: Files) {
  const [start, first, second, moved = start] = commit(base, reviewed, current, ...(laterBase ? [laterBase] : []));
  return {
    first: first ?? "",
    second: second ?? "",
    files: interdiff(snapshot(start, first), snapshot(moved, second)),
  };
}

const NAMES = ["a.ts", "with space.txt", 'Eulàlia "x".md', "tab\there", "b/b.ts"];
const numbered = (name: string) => Array.from({ length: 30 }, (_, at) => `${name} ${at}\n`);
const BASE: Files = Object.fromEntries(NAMES.slice(0, 4).map((name) => [name, { text: numbered(name).join("") }]));

const line = fc.constantFrom("\n", "}\n", "new\n", "crlf\r\n", "-- a/x\n", "++ b/x\n", "@@ -1 +1 @@\n", "\\ x\n");
const splice = fc.record({ at: fc.nat(31), cut: fc.nat(3), lines: fc.array(line, { maxLength: 3 }) });
const step = fc.record({
  name: fc.constantFrom(...NAMES),
  does: fc.constantFrom("edit", "edit", "edit", "edit", "revert", "delete", "rename", "chmod", "chop"),
  splices: fc.array(splice, { minLength: 1, maxLength: 3 }),
});

function apply(before: Files, steps: (typeof step extends fc.Arbitrary<infer T> ? T : never)[]): Files {
  const files = { ...before };
  for (const { name, does, splices } of steps) {
    const file = files[name] ?? { text: "" };
    const lines = file.text.split(/(?<=\n)/);
    for (const { at, cut, lines: added } of splices) lines.splice(at, cut, ...added);
    if (does === "edit") files[name] = { ...file, text: lines.join("") };
    else if (does === "chmod") files[name] = { ...file, mode: file.mode ? undefined : "100755" };
    else if (does === "chop") files[name] = { ...file, text: file.text.trimEnd() };
    else delete files[name];
    if (does === "rename" && file.text) files[`moved/${name}`] = file;
    if (does === "revert" && BASE[name]) files[name] = BASE[name];
  }
  return files;
}

test("applied by git to the reviewed snapshot, it gives the current one", () => {
  const steps = fc.array(step, { minLength: 2, maxLength: 8 });
  let exact = 0;
  const property = fc.property(steps, steps, (firstRound, secondRound) => {
    const reviewed = apply(BASE, firstRound);
    const { first, second, files } = since(BASE, reviewed, apply(reviewed, secondRound));
    const differing = git(["diff", "--name-only", "--no-renames", "-z", first, second]).split("\0").filter(Boolean);
    const named = new Set(files.flatMap(({ path, from }) => (from ? [path, from] : path)));
    expect(differing.filter((name) => !named.has(name))).toEqual([]);
    if (files.some(({ inexact }) => inexact)) return;
    exact++;
    git(["read-tree", first]);
    const patch = files.map((file) => file.patch).join("");
    if (patch) git(["apply", "--cached", "--unidiff-zero", "--whitespace=nowarn"], patch);
    expect(git(["diff", "--cached", second])).toBe("");
  });
  const numRuns = 40;
  // Shrinking a failure would call git thousands of times.
  fc.assert(property, { seed, numRuns, endOnFailure: true });
  expect(exact).toBeGreaterThan(numRuns / 2);
}, 60_000);

const file = (...edits: [number, string][]) => ({
  text: Object.assign(numbered("x"), Object.fromEntries(edits)).join(""),
});

test("lines have their numbers in the two snapshots", () => {
  const earlier: [number, string] = [2, "one\ntwo\nthree\n"];
  const { files } = since({ x: file() }, { x: file(earlier) }, { x: file(earlier, [20, "late\n"]) });
  expect(files).toMatchObject([{ added: 1, removed: 1, patch: expect.stringContaining("@@ -20,7 +20,7 @@") }]);
});

test("after a pull, the same edit is no news, and a new one is shown whole and said to be", () => {
  const pulled: [number, string] = [25, "upstream\n"];
  const own: [number, string] = [2, "own\n"];
  const { files } = since(
    { same: file(), edited: file(), apart: file() },
    { same: file(own), edited: file(own), apart: file(own) },
    { same: file(pulled, own), edited: file(pulled, own, [10, "more\n"]), apart: file(own, [10, "more\n"]) },
    { same: file(pulled), edited: file(pulled), apart: file() },
  );
  expect(files.map(({ path, added, inexact }) => [path, added, inexact])).toEqual([
    ["apart", 1, undefined],
    ["edited", 2, true],
  ]);
});
