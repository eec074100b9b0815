import { readSync } from "node:fs";
import { codeOf } from "@/lib/sdk/errors";
import { sleep } from "@/lib/sdk/retry";

/** Read directly, since setting up `process.stdin` takes several milliseconds. */
export async function readInput(): Promise<string> {
  const chunks: Buffer[] = [];
  for (;;) {
    const chunk = Buffer.allocUnsafe(65_536);
    try {
      const length = readSync(0, chunk);
      if (length === 0) break;
      chunks.push(chunk.subarray(0, length));
    } catch (error) {
      if (codeOf(error) === "EOF") break;
      if (codeOf(error) !== "EAGAIN") throw error;
      await sleep(2);
    }
  }
  // trim() also drops the BOM that PowerShell adds.
  return Buffer.concat(chunks).toString("utf8").trim();
}

/** Resolves once all of it is written: a harness takes half a denial for none. */
export function write(stream: "stdout" | "stderr", text: string): Promise<void> {
  return new Promise((resolve) => {
    process[stream].on("error", () => resolve()).write(`${text}\n`, () => resolve());
  });
}
