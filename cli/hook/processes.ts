import { inspectProcess, type Process, type Terminal, terminalOf } from "@/lib/system/processes";

const SHELL = /(?:^-?|[\\/])(?:(?:ba|da|z|k|fi|a|pw)?sh|powershell|cmd)(?:\.exe)?$/i;

/** This process's parent, that one's parent, and so on. */
export function* ancestors(): Generator<Process> {
  // Windows keeps a dead parent's id, which a descendant may have got since.
  const seen = new Set([0]);
  for (let pid = process.ppid; !seen.has(pid); ) {
    seen.add(pid);
    const found = inspectProcess(pid);
    if (!found) return;
    yield found;
    pid = found.parent;
  }
}

/** Empty where only `ps` tells them, since its output cannot tell an option from the same word inside a prompt. */
export function exactArguments(pid: number): string[] {
  const found = inspectProcess(pid);
  return found && !found.splitAtSpaces ? found.args : [];
}

/** On Windows, a version manager's stand-in for Node stays on as the hook's parent. */
const isShim = ({ args }: Process) =>
  process.platform === "win32" && args.some((arg) => arg.endsWith("loopwatch-hook.cjs"));

/** The program that started this hook, past any shell in between. */
export function harnessProcess(): Process & Terminal {
  for (const found of ancestors())
    if (!SHELL.test(found.args[0] ?? "") && !isShim(found)) return { ...found, ...terminalOf(found) };
  return { pid: process.ppid, parent: 0, args: [], hasTerminal: true };
}

export { isAlive } from "../machine/is-alive";
