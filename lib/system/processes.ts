// What each system tells about another process: Linux in /proc, Windows through PowerShell, and the rest with `ps`.
import { closeSync, constants, existsSync, openSync, readFileSync, readlinkSync } from "node:fs";
import { findProgram, inPowerShell, outputOf } from "./programs";

export interface Process {
  pid: number;
  parent: number;
  args: string[];
  /** `ps` joins arguments with spaces, so each word of a prompt is one of `args`. */
  splitAtSpaces?: boolean;
  /** Its controlling terminal, where `ps` has named one. */
  tty?: string;
}

export interface Terminal {
  /** Its standard input is a terminal. */
  hasTerminal: boolean;
  /** It reads single keys, as a full-screen interface does. Only looked for where arguments are split at spaces. */
  readsKeys?: boolean;
}

const TERMINAL = /^\/dev\/(?:pts|tty)/;
const LIST_WINDOWS_PROCESSES =
  "try { [Console]::OutputEncoding = [Text.UTF8Encoding]::new() } catch {}; " +
  "Get-CimInstance Win32_Process | Select-Object ProcessId,ParentProcessId,CommandLine | ConvertTo-Json -Compress";

/** The fields of /proc/PID/stat after the name, which may hold anything: first the state, then the parent. */
export function statOf(pid: number): string[] {
  const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  return stat.slice(stat.lastIndexOf(")") + 2).split(" ");
}

/** How many of these words are one argument: a path that exists, or a setting in quotes or brackets. */
function wordsInFirst(words: string[]): number {
  const [first = ""] = words;
  const opener = /^(?:[\w.-]+=)?(["[{])/.exec(first)?.[1];
  const closer = opener && { "[": "]", "{": "}", '"': '"' }[opener];
  if (closer) return words.findIndex((word) => word.endsWith(closer)) + 1 || 1;
  if (!first.includes("/")) return 1;
  const isPath = (count: number) =>
    existsSync(
      words
        .slice(0, count)
        .join(" ")
        .replace(/^--[\w-]+=/, ""),
    );
  return [8, 7, 6, 5, 4, 3, 2].find((count) => count <= words.length && isPath(count)) ?? 1;
}

function fromPs(pid: number): Process | null {
  // Without -ww, BSD's `ps` may cut the line at the terminal's width.
  const line = outputOf(["ps", "-ww", "-o", "ppid=,tty=,args=", "-p", `${pid}`]).trim();
  const [parent, tty = "?", ...words] = line.split(/\s+/);
  if (!parent) return null;
  const args: string[] = [];
  while (words.length > 0) args.push(words.splice(0, wordsInFirst(words)).join(" "));
  return { pid, parent: Number(parent), args, splitAtSpaces: true, tty: tty.startsWith("?") ? undefined : tty };
}

/** Splits a command line as Windows programs do: quotes group, and a backslash escapes only before a quote. */
function windowsArguments(line: string): string[] {
  const unquote = (_: string, slashes: string) =>
    slashes.slice(0, slashes.length >> 1) + (slashes.length % 2 ? '"' : "");
  const words = line.match(/(?:\\[\\"]|"(?:\\[\\"]|[^"])*"?|[^\s"])+/g) ?? [];
  return words.map((word) => word.replace(/(\\*)"/g, unquote));
}

function listOnWindows(): Process[] {
  type Row = { ProcessId: number; ParentProcessId: number; CommandLine: string | null };
  const rows: Row[] = JSON.parse(outputOf(inPowerShell(LIST_WINDOWS_PROCESSES)).trim() || "[]");
  return rows.map((row) => ({
    pid: row.ProcessId,
    parent: row.ParentProcessId,
    args: windowsArguments(row.CommandLine ?? ""),
  }));
}

/** PowerShell is slow to start, so it is asked once. */
let windowsProcesses: Process[] | undefined;

/** Null if it has ended, or this system does not say. */
export function inspectProcess(pid: number, platform = process.platform): Process | null {
  try {
    if (platform === "win32") {
      windowsProcesses ??= listOnWindows();
      return windowsProcesses.find((one) => one.pid === pid) ?? null;
    }
    if (platform !== "linux") return fromPs(pid);
    return { pid, parent: Number(statOf(pid)[1]), args: readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0") };
  } catch {
    return null;
  }
}

function readsKeys(device: string): boolean {
  // As standard input, since GNU's `stty` and BSD's take a device with different flags.
  const fd = openSync(device, constants.O_RDONLY | constants.O_NOCTTY | constants.O_NONBLOCK);
  const modes = outputOf(["stty", "-a"], fd);
  closeSync(fd);
  // A shell's line editor also reads single keys, while a job runs in the background. It leaves signals on.
  return /\s-icanon\b/.test(modes) && /\s-isig\b/.test(modes);
}

function orElse<T>(fallback: T, ask: () => T): T {
  try {
    return ask();
  } catch {
    return fallback;
  }
}

export function terminalOf({ pid, tty }: Process, platform = process.platform): Terminal {
  if (platform === "win32") return { hasTerminal: true };
  if (platform === "linux") {
    const input = orElse(null, () => readlinkSync(`/proc/${pid}/fd/0`));
    // Some programs hide their open files, but not whether they have a controlling terminal.
    return { hasTerminal: input ? TERMINAL.test(input) : orElse(true, () => statOf(pid)[4] !== "0") };
  }
  if (!tty) return { hasTerminal: false };
  // `ps` names the controlling terminal even when the input is a pipe.
  const open = outputOf([findProgram("lsof") ?? "/usr/sbin/lsof", "-nPw", "-a", "-p", `${pid}`, "-d", "0", "-Fn"]);
  const input = /^n(.*)/m.exec(open)?.[1] ?? `/dev/${tty}`;
  return TERMINAL.test(input)
    ? { hasTerminal: true, readsKeys: orElse(false, () => readsKeys(input)) }
    : { hasTerminal: false };
}
