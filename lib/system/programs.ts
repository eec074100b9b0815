import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The first of these programs that is on the PATH. */
export function findProgram(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((file) => existsSync(file));
}

/** Runs a script as agent CLIs do on Windows: with PowerShell 7 if it is installed, else with the built-in one. */
export const inPowerShell = (script: string) => [
  findProgram("pwsh.exe", "pwsh") ?? "powershell.exe",
  ...["-NoProfile", "-NonInteractive", "-Command", script],
];

/** What a program printed, or "" if it failed. `stdin` is a file descriptor. */
export function outputOf([program = "", ...args]: string[], stdin: number | "ignore" = "ignore"): string {
  // Loaded here, since most calls of the hook start no program.
  const { status, stdout } = process.getBuiltinModule("node:child_process").spawnSync(program, args, {
    encoding: "utf8",
    stdio: [stdin, "pipe", "ignore"],
    timeout: 10_000,
    maxBuffer: 64 * 1024 * 1024,
    windowsHide: true,
  });
  return status === 0 ? stdout : "";
}
