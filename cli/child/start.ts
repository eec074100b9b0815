import { type StdioOptions, spawn } from "node:child_process";
import { Socket } from "node:net";
import { isatty } from "node:tty";
import { interruptedBy, signalExitCode } from "@/cli/terminal/interrupt";
import { codeOf, messageOf } from "@/lib/sdk/errors";
import { sleep, withTimeout } from "@/lib/sdk/retry";
import { tail } from "@/lib/text/format";
import { endWithThisProcess } from "./guard";
import { ProcessTree } from "./tree";

export interface ChildOptions {
  env?: Record<string, string>;
  cwd?: string;
  shell?: boolean;
  /** A number is an open file. */
  stdin: "inherit" | "ignore" | number;
  /** `inherit` hands over this process's own streams. `keep` shows the output and returns it too. `hide` only returns it. */
  output: "inherit" | "keep" | "hide";
  /** Aborting it ends the child and all that it started. */
  signal: AbortSignal;
  /** It also ends if this process is killed. */
  guarded?: boolean;
  onStart?: (tree: ProcessTree) => void;
}

export type ChildResult = { exitCode: number; output: string; durationMs: number } & (
  | { kind: "exited" }
  | { kind: "not_started"; reason: string }
);

const KEPT_CHARS = 16_000_000;
/** Something that the child left running may hold its output open for good. */
const LAST_OUTPUT_MS = 1000;

export async function runChild([file = "", ...args]: string[], options: ChildOptions): Promise<ChildResult> {
  const began = performance.now();
  // A process group of its own lets orphans be found, but would detach the child from the terminal.
  const inTerminal = [0, 1, 2].some((fd) => isatty(fd));
  const out = options.output === "inherit" ? "inherit" : "pipe";
  const stdio: StdioOptions = [options.stdin, out, out];
  let output = "";
  let ending: Promise<void> | undefined;
  let end = () => {};
  try {
    const child = spawn(file, args, {
      stdio,
      cwd: options.cwd,
      shell: options.shell,
      env: { ...process.env, ...options.env },
      // Started from a background process, it would open a console window.
      windowsHide: !inTerminal,
      detached: !inTerminal && process.platform !== "win32",
    });
    for (const [from, to] of [
      [child.stdout, process.stdout],
      [child.stderr, process.stderr],
    ] as const) {
      from?.setEncoding("utf8").on("data", (text: string) => {
        if (options.output === "keep") to.write(text);
        output += text;
        if (output.length > 2 * KEPT_CHARS) output = tail(output, KEPT_CHARS);
      });
    }
    if (child.pid !== undefined) {
      if (options.guarded) child.on("exit", endWithThisProcess(child.pid));
      const tree = new ProcessTree(child.pid);
      if (inTerminal && process.platform !== "win32") child.on("exit", tree.follow());
      end = () => {
        const signal = interruptedBy(options.signal) ?? "SIGTERM";
        // The terminal has sent Ctrl-C to the child too, and many programs take a second one as "quit at once".
        ending = tree.end(signal === "SIGINT" && inTerminal ? null : signal);
      };
      if (options.signal.aborted) end();
      options.signal.addEventListener("abort", end);
      options.onStart?.(tree);
    }
    const closed = new Promise((resolve) => child.on("close", resolve));
    const exitCode = await new Promise<number>((resolve, reject) => {
      child.on("error", reject);
      child.on("exit", (code, signal) => resolve(signal ? signalExitCode(signal) : (code ?? 1)));
    });
    const durationMs = Math.round(performance.now() - began);
    await withTimeout(LAST_OUTPUT_MS, undefined, (limit) => Promise.race([closed, sleep(Infinity, limit)]));
    await ending;
    // Closing the pipes would kill a process that the child left running, at its next write.
    for (const stream of [child.stdout, child.stderr]) if (stream instanceof Socket) stream.unref();
    return { kind: "exited", exitCode, output, durationMs };
  } catch (error) {
    return notStarted(file, error);
  } finally {
    options.signal.removeEventListener("abort", end);
  }
}

/** With the exit codes that a shell gives. */
function notStarted(file: string, error: unknown): ChildResult {
  const causes: Record<string, string> = {
    ENOENT: `no such program was found. Check its name and the PATH${process.platform === "win32" ? ". A .cmd or .ps1 script needs its shell before it" : ""}`,
    EACCES: "it is not executable",
  };
  const reason = `Cannot start "${file}": ${causes[codeOf(error) ?? ""] ?? messageOf(error)}.`;
  return {
    kind: "not_started",
    reason,
    exitCode: codeOf(error) === "ENOENT" ? 127 : 126,
    output: reason,
    durationMs: 0,
  };
}

/** A command line as a person would type it. For showing only. */
export function showCommand(command: string[]): string {
  return command
    .map((word) => (/^[\w@%+=:,./{}-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(" ");
}
