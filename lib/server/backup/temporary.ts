import fs from "node:fs";
import os from "node:os";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs `work`, and then removes a file or folder, also when a signal ends the command. It may hold the server's keys. */
export async function removingAfter<T>(target: string, work: () => Promise<T>): Promise<T> {
  const remove = () => fs.rmSync(target, { recursive: true, force: true, maxRetries: 3 });
  const exit = (signal: NodeJS.Signals) => process.exit(128 + os.constants.signals[signal]);
  process.on("exit", remove);
  for (const signal of SIGNALS) process.on(signal, exit);
  try {
    return await work();
  } finally {
    for (const signal of SIGNALS) process.off(signal, exit);
    process.off("exit", remove);
    remove();
  }
}
