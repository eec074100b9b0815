import { spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { seed } from "@/tests/support/seed";
import { chooseRules } from "./choose";
import { partsOf } from "./parts";
import { readAction } from "./read-action";

const decide = (rules, action, place = {}) => chooseRules(rules, { action, masked: false, ...place })[0]?.outcome;
const bash = (command) => ({ tool: "Bash", input: { command } });
const starting = (outcome, command) => ({ outcome, match: { kind: "command", command, anyArguments: true } });
const joined = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: "max" }).map((all) => all.join(""));

// No piece holds a slash or a real program's name, so whatever a shell makes of a line stays in the folder.
const SYNTAX = [..." \t\n\r'\"\\$`;&|<>(){}[]*?~#!=%^,:@+-", "$X", "$(other)", "&&", "X=1", "{a,b}", "\u00a0", "é"];
const PLAIN = [" ", " ", "a", "--b", "other", "=", "''", '""'];
const quoted = fc.tuple(fc.constantFrom("'", '"'), joined(SYNTAX, 3)).map(([quote, text]) => quote + text + quote);
const piece = fc.oneof(fc.constantFrom(...SYNTAX), fc.constantFrom(...PLAIN), fc.constantFrom(...PLAIN), quoted);
const line = fc
  .tuple(fc.oneof(fc.constant(""), fc.constant(""), piece), fc.array(piece, { maxLength: 7 }))
  .map(([before, after]) => `${before}stub test ${after.join("")}`);

const folder = realpathSync(mkdtempSync(path.join(tmpdir(), "loopwatch-oracle-")));
afterAll(() => rmSync(folder, { recursive: true }));
const [bin, root, log] = ["bin", "repo", "log"].map((name) => path.join(folder, name));
const place = { root, cwd: path.join(root, "a") };
for (const name of ["bin", "repo/a/b", "repo/b"]) mkdirSync(path.join(folder, name), { recursive: true });
writeFileSync(log, "");
// One write each, since the programs of a pipe run at once.
for (const name of ["stub", "other"]) {
  const script = `#!/bin/sh\nall=\nfor word; do all="$all\x1f$word"; done\nprintf '%s\\0' "$PWD\x1fX=$X\x1f${name}$all" >>"$LOG"\n[ "$2" != no ]\n`;
  writeFileSync(path.join(bin, name), script, { mode: 0o755 });
}
const allFiles = () => readdirSync(folder, { recursive: true }).sort();
const files = allFiles();

const often = (usual, rare) => fc.oneof({ arbitrary: fc.constantFrom(...usual), weight: 8 }, fc.constantFrom(...rare));
const redirect = often(
  ["", "", "", " 2>&1", " >&2", " >/dev/null ", " 2> /dev/null ", " </dev/null ", " 2>&1 a"],
  [" &>/dev/null other", " >&a", " >a", " 3>&1", " 2>&1a", " 22>&1", " <<a", " <<<a", " >&-", "2>&1"],
);
const cd = often(
  ["b", "b", "..", "../b", "./b", "gone", root, `${root}/b`],
  ["", "-", "~", "../..", "b/../..", "$X", "''", "-P ..", folder],
).map((to) => `cd ${to}`);
const simple = fc.oneof(
  cd,
  cd,
  often(["stub test", "stub test no", "stub test ';'"], ["other", "X=1", "! stub test"]),
  fc.constant("stub test no"),
);
const join = often([" && ", "&&", " || ", "; ", " | "], [" |& ", " & ", "\n", " ;; ", " &&\n", " "]);
const list = fc
  .array(fc.tuple(simple, redirect, join), { minLength: 1, maxLength: 4 })
  .map((all) => `${all.flat().join("")}stub test last`);

/** What a real shell ran: each program's folder, its `X` and its words. */
function observe(shell, command) {
  writeFileSync(log, "");
  const env = { PATH: bin, HOME: folder, X: "outer", LOG: log };
  const { stderr } = spawnSync(shell, ["-c", command], { cwd: place.cwd, env, encoding: "utf8", stdio: ["ignore"] });
  const records = readFileSync(log, "utf8").split("\0").slice(0, -1);
  return { ran: records.map((record) => record.split("\x1f")), stderr };
}

const onPath = (name) =>
  (process.env.PATH ?? "")
    .split(path.delimiter)
    .map((one) => path.join(one, name))
    .find(existsSync) ?? [];
const RUNS = Number(process.env.LOOPWATCH_ORACLE_RUNS ?? 200);
const isApproved = (command) => decide([starting("approved", "stub test")], bash(command), place) === "approved";

test.each(["bash", "dash", "zsh"].flatMap(onPath))(
  "%s runs only the commands that the rules saw in an approved line, and only in the repository",
  (shell) => {
    const check = (command) => {
      const { ran, stderr } = observe(shell, command);
      const parts = partsOf(readAction(bash(command)), place).map((part) => part.command);
      const expected = parts.flatMap(({ words, folders }) => folders.map((one) => [one, "X=outer", ...words]));
      for (const one of ran) {
        expect(expected).toContainEqual(one);
        expect([`${one[0]}/`.startsWith(`${root}/`), ...one.slice(2, 4)]).toEqual([true, "stub", "test"]);
      }
      expect(ran.length).toBeLessThanOrEqual(parts.length);
      if (!command.includes("cd ")) expect([ran.length > 0, stderr]).toEqual([true, ""]);
      expect(allFiles()).toEqual(files);
    };
    for (const lines of [line, list]) fc.assert(fc.property(lines.filter(isApproved), check), { seed, numRuns: RUNS });
  },
);

test("no spelling of a rejected command is approved by a wider rule", () => {
  const rules = [starting("approved", "stub"), starting("rejected", "stub test")];
  const spelt = fc.constantFrom("test", "'test'", 't"es"t', "te''st", "t\\est", "$'test'", "TEST");
  fc.assert(
    fc.property(joined(PLAIN, 4), spelt, fc.array(piece), (before, word, after) => {
      expect(decide(rules, bash(`stub ${before} ${word} ${after.join("")}`))).not.toBe("approved");
    }),
    { seed, numRuns: 3000 },
  );
});

test("an approved path lies inside the rule's folder, on POSIX and on Windows", () => {
  const rules = [{ outcome: "approved", match: { kind: "path", access: "edit", paths: ["/repo/src/**"] } }];
  const file = joined(["/", "/", "..", ".", "a", "src", "\\", " ", "~", "C:"], 8).map((rest) => `/repo/src${rest}/f`);
  const isCovered = (file_path) => decide(rules, { tool: "Write", input: { file_path } }) === "approved";
  fc.assert(
    fc.property(file.filter(isCovered), (approved) => {
      expect(path.posix.normalize(approved)).toMatch(/^\/repo\/src\//);
      expect(path.win32.normalize(approved)).toMatch(/^\\repo\\src\\/);
    }),
    { seed, numRuns: 2000 },
  );
});
