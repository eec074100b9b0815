import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { chooseRule } from "./choose";
import { plainWords } from "./shell";

const decide = (rules, action) => chooseRule(rules, { action, masked: false })?.outcome;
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

const folder = mkdtempSync(path.join(tmpdir(), "loopwatch-oracle-"));
afterAll(() => rmSync(folder, { recursive: true }));
for (const name of ["bin", "work"]) mkdirSync(path.join(folder, name));
writeFileSync(path.join(folder, "work", "a"), "");
for (const name of ["stub", "other"]) {
  writeFileSync(path.join(folder, "bin", name), `#!/bin/sh\nprintf '%s\\0' ${name} "$@" "X=$X"\n`, { mode: 0o755 });
}

/** What a real shell ran: each program with its arguments and `X`, and what it left behind. */
function observe(shell, command) {
  const [cwd, env] = [path.join(folder, "work"), { PATH: path.join(folder, "bin"), HOME: folder, X: "outer" }];
  const { stdout, stderr } = spawnSync(shell, ["-c", command], { cwd, env, encoding: "utf8", stdio: ["ignore"] });
  return { ran: stdout.split("\0").slice(0, -1), stderr, files: readdirSync(cwd) };
}

test.each(["/bin/bash", "/bin/sh", "/bin/zsh"].filter(existsSync))(
  "%s runs an approved line as one program, with the words that the rule saw",
  (shell) => {
    const isApproved = (command) => decide([starting("approved", "stub test")], bash(command)) === "approved";
    fc.assert(
      fc.property(line.filter(isApproved), (command) => {
        const seen = observe(shell, command);
        expect(seen).toEqual({ ran: [...plainWords(command), "X=outer"], stderr: "", files: ["a"] });
        expect(seen.ran.slice(0, 2)).toEqual(["stub", "test"]);
      }),
      { numRuns: Number(process.env.LOOPWATCH_ORACLE_RUNS ?? 400) },
    );
  },
);

test("no spelling of a rejected command is approved by a wider rule", () => {
  const rules = [starting("approved", "stub"), starting("rejected", "stub test")];
  const spelt = fc.constantFrom("test", "'test'", 't"es"t', "te''st", "t\\est", "$'test'", "TEST");
  fc.assert(
    fc.property(joined(PLAIN, 4), spelt, fc.array(piece), (before, word, after) => {
      expect(decide(rules, bash(`stub ${before} ${word} ${after.join("")}`))).not.toBe("approved");
    }),
    { numRuns: 3000 },
  );
});

test("an approved path lies inside the rule's folder, on POSIX and on Windows", () => {
  const rules = [{ outcome: "approved", match: { kind: "path", access: "edit", paths: ["/repo/src/**"] } }];
  const file = joined(["/", "/", "..", ".", "a", "src", "\\", " ", "~", "C:"], 8).map((rest) => `/repo/src${rest}/f`);
  const isApproved = (file_path) => decide(rules, { tool: "Write", input: { file_path } }) === "approved";
  fc.assert(
    fc.property(file.filter(isApproved), (approved) => {
      expect(path.posix.normalize(approved)).toMatch(/^\/repo\/src\//);
      expect(path.win32.normalize(approved)).toMatch(/^\\repo\\src\\/);
    }),
    { numRuns: 2000 },
  );
});
