import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { placeOfCommand } from "./command-place";

const cwd = realpathSync(mkdtempSync(join(tmpdir(), "loopwatch-place-")));
afterAll(() => rmSync(cwd, { recursive: true }));
mkdirSync(join(cwd, "src"));
symlinkSync(tmpdir(), join(cwd, "link"));

test.each([
  ["make", "/", undefined],
  ["cd src && make", "", undefined],
  ["cd ./src && make", "/", undefined],
  ["cd src && make", "/", true],
  ["cd link && make", "", true],
  ["c'd' src && c'd' ../link && make", "", true],
  ["ln -s / new && cd new && make", "", true],
])("`%s` with the CDPATH %j has an uncertain `cd`: %s", (command, cdPath, uncertainCd) => {
  expect(placeOfCommand({ command }, cwd, cdPath)).toEqual({ cwd, uncertainCd });
});
