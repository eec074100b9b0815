import { readFileSync, readlinkSync } from "node:fs";
import { basename } from "node:path";
import { codeOf } from "@/lib/sdk/errors";
import { childProcess } from "../child-process";

export type Process = { pid: number; parent: number; args: string[]; hasTerminal: boolean };

const SHELL = /^-?(?:ba|da|z|k|fi|a)?sh$/;

/** The fields of /proc/PID/stat after the name, which may hold anything: first the state, then the parent. */
function statOf(pid: number): string[] {
  const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  return stat.slice(stat.lastIndexOf(")") + 2).split(" ");
}

function inspect(pid: number): Process | null {
  try {
    if (process.platform === "linux") {
      const args = readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0");
      return { pid, parent: Number(statOf(pid)[1]), args, hasTerminal: readsTerminal(pid) };
    }
    const line = childProcess().execFileSync("ps", ["-o", "ppid=,tty=,args=", "-p", `${pid}`], {
      encoding: "utf8",
      stdio: "pipe",
    });
    const [parent, tty = "?", ...args] = line.trim().split(/\s+/);
    return { pid, parent: Number(parent), args, hasTerminal: !tty.startsWith("?") };
  } catch {
    // It has ended, or this system does not say.
    return null;
  }
}

function readsTerminal(pid: number): boolean {
  try {
    return /^\/dev\/(?:pts|tty)/.test(readlinkSync(`/proc/${pid}/fd/0`));
  } catch {
    // Some programs hide their open files, but not whether they have a controlling terminal.
    return statOf(pid)[4] !== "0";
  }
}

/** This process's parent, that one's parent, and so on. */
export function* ancestors(): Generator<Process> {
  for (let found = inspect(process.ppid); found; found = found.parent > 0 ? inspect(found.parent) : null) {
    yield found;
  }
}

/** The program that started this hook, past any shell in between. */
export function harnessProcess(): Process {
  for (const found of ancestors()) if (!SHELL.test(basename(found.args[0] ?? ""))) return found;
  return { pid: process.ppid, parent: 0, args: [], hasTerminal: true };
}

export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // In a container with no init, a killed process stays as a zombie.
    return process.platform !== "linux" || statOf(pid)[0] !== "Z";
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}
