import { mkdirSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import { printing, standIns } from "@/tests/support/stand-ins";
import { inspectProcess, terminalOf } from "./processes";

afterEach(() => vi.unstubAllEnvs());

function imitate(outputs) {
  const programs = standIns(Object.fromEntries(Object.entries(outputs).map(([name, text]) => [name, printing(text)])));
  vi.stubEnv("PATH", programs.PATH);
  return programs;
}

test("on macOS, paths and settings with spaces stay whole", () => {
  const folder = standIns({}).file("My Big Project");
  mkdirSync(folder);
  imitate({ ps: `  812 ttys003  codex -C ${folder} -c notify=["say", "all done"] exec fix it` });
  expect(inspectProcess(900, "darwin")).toEqual({
    pid: 900,
    parent: 812,
    tty: "ttys003",
    splitAtSpaces: true,
    args: ["codex", "-C", folder, "-c", 'notify=["say", "all done"]', "exec", "fix", "it"],
  });
});

test.each([
  ["a terminal", "ttys999", "p900\nf0\nn/dev/ttys999", true],
  ["a pipe", "ttys999", "p900\nf0\nn->0x5c1b0e6a3f2d9c41", false],
  ["a file", "ttys999", "p900\nf0\nn/Users/jo/PROMPT.md", false],
  ["no controlling terminal", "??", "p900\nf0\nn/dev/null", false],
  ["an input that lsof does not name", "ttys999", "", true],
])("on macOS, with %s", (_name, tty, lsof, hasTerminal) => {
  imitate({ ps: `  812 ${tty}  node /opt/homebrew/bin/gemini`, lsof });
  expect(terminalOf(inspectProcess(900, "darwin"), "darwin").hasTerminal).toBe(hasTerminal);
});

test("on Windows, a command line is split by its quotes", () => {
  const CommandLine = String.raw`"C:\Program Files\nodejs\node.exe"  C:\npm\gemini.js -i "say \"mkdir -p\" twice" "C:\a b\\"`;
  const rows = [
    { ProcessId: 4, ParentProcessId: 0, CommandLine: null },
    { ProcessId: 900, ParentProcessId: 812, CommandLine },
  ];
  imitate({ "pwsh.exe": `${JSON.stringify(rows)}\r` });
  expect(inspectProcess(900, "win32")).toEqual({
    pid: 900,
    parent: 812,
    args: ["C:\\Program Files\\nodejs\\node.exe", "C:\\npm\\gemini.js", "-i", 'say "mkdir -p" twice', "C:\\a b\\"],
  });
  expect(inspectProcess(901, "win32")).toBeNull();
});
