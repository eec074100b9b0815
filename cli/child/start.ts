import { type StdioOptions, spawn } from "node:child_process";
import { Socket } from "node:net";
import { isatty } from "node:tty";
import { interruptedBy, signalExitCode } from "@/cli/interrupt";
import { tail } from "@/lib/protocol/text";
import { codeOf, messageOf } from "@/lib/sdk/errors";
import { sleep, within } from "@/lib/sdk/retry";
import { ProcessTree } from "./tree";

export interface ChildOptions {
  env?: Record<string, string>;
  shell?: boolean;
  stdin: "inherit" | "ignore";
  /** `inherit` hands over this process's own streams. `keep` shows the output and returns it too. */
  output: "inherit" | "keep";
  /** Aborting it ends the child and all that it started. */
  signal: AbortSignal;
  onStart?: (tree: ProcessTree) => void;
}

export type Ended = { exitCode: number; output: string; durationMs: number } & (
  | { kind: "exited" }
  | { kind: "not_started"; reason: string }
);

const KEPT_CHARS = 16_000_000;
/** Something that the child left running may hold its output open for good. */
const LAST_OUTPUT_MS = 1000;

export async function runChild([file = "", ...args]: string[], options: ChildOptions): Promise<Ended> {
  const began = performance.now();
  // A group of its own also catches orphans, but would cut the child off from a terminal.
  const inTerminal = [0, 1, 2].some((fd) => isatty(fd));
  const out = options.output === "keep" ? "pipe" : "inherit";
  const stdio: StdioOptions = [options.stdin, out, out];
  let output = "";
  let ending: Promise<void> | undefined;
  let end = () => {};
  try {
    const child = spawn(file, args, {
      stdio,
      shell: options.shell,
      env: { ...process.env, ...options.env },
      detached: !inTerminal && process.platform !== "win32",
    });
    for (const [from, to] of [
      [child.stdout, process.stdout],
      [child.stderr, process.stderr],
    ] as const) {
      from?.setEncoding("utf8").on("data", (text: string) => {
        to.write(text);
        output += text;
        if (output.length > 2 * KEPT_CHARS) output = tail(output, KEPT_CHARS);
      });
    }
    if (child.pid !== undefined) {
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
    await within(LAST_OUTPUT_MS, undefined, (limit) => Promise.race([closed, sleep(Infinity, limit)]));
    await ending;
    // Closing them instead would end that leftover process at its next write.
    for (const stream of [child.stdout, child.stderr]) if (stream instanceof Socket) stream.unref();
    return { kind: "exited", exitCode, output, durationMs };
  } catch (error) {
    return notStarted(file, error);
  } finally {
    options.signal.removeEventListener("abort", end);
  }
}

/** With the exit codes that a shell gives. */
function notStarted(file: string, error: unknown): Ended {
  const causes: Record<string, string> = {
    ENOENT: "no such program was found. Check its name and the PATH",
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
