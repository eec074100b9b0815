import { appendFileSync, fstatSync } from "node:fs";
import { isatty } from "node:tty";
import { printMessage } from "@/cli/terminal/output";

/** A shell's pipe was made to carry something. A program that starts the loop often just leaves its input open. */
const PATIENCE_MS = { pipe: 5000, other: 1000 };
const MAX_BYTES = 64 * 1024 * 1024;

export interface PipedPrompt {
  /** The file that holds it, or null while nothing has come. */
  file(): string | null;
  close(): void;
}

/**
 * Copies standard input to a file, so that every attempt can read it from the start. It resolves at the input's end, or
 * once that has been quiet for a while: what comes later reaches later attempts. Null at a terminal, which the agent keeps.
 */
export async function keepPipedPrompt(file: string, signal: AbortSignal): Promise<PipedPrompt | null> {
  if (isatty(0)) return null;
  const { stdin } = process;
  const isPipe = fstatSync(0).isFIFO();
  let bytes = 0;
  await new Promise<void>((resolve, reject) => {
    let timer: NodeJS.Timeout | undefined;
    let isWaiting = true;
    const settle = (error?: unknown) => {
      clearTimeout(timer);
      isWaiting = false;
      if (error) reject(error);
      else resolve();
    };
    const giveUpAfter = (ms: number) => {
      clearTimeout(timer);
      timer = setTimeout(() => {
        if (isPipe || bytes > 0)
          printMessage("Standard input is open but quiet, so the agent starts with what has come.");
        settle();
      }, ms);
    };
    giveUpAfter(isPipe ? PATIENCE_MS.pipe : PATIENCE_MS.other);
    stdin.on("data", (chunk: Buffer) => {
      try {
        appendFileSync(file, chunk, { mode: 0o600 });
      } catch (error) {
        return settle(error);
      }
      bytes += chunk.length;
      if (isWaiting) giveUpAfter(PATIENCE_MS.pipe);
      if (bytes < MAX_BYTES) return;
      printMessage("Standard input is over 64 MiB. The agent gets only that much.");
      stdin.destroy();
    });
    for (const event of ["end", "close", "error"]) stdin.on(event, () => settle());
    signal.addEventListener("abort", () => settle());
  });
  return { file: () => (bytes > 0 ? file : null), close: () => void stdin.destroy() };
}
