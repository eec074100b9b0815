import { closeSync, openSync, readSync, statSync } from "node:fs";
import type { EndedTask } from "@/lib/harnesses/shared/hooks/adapter";
import type { Hook } from "./hook";
import * as on from "./state/machine";

const OUTPUT_BYTES = 200_000;

/** Undefined if the file is gone: the exit code is still worth reporting. */
function endOfFile(file: string): string | undefined {
  try {
    const stats = statSync(file);
    if (!stats.isFile()) return undefined;
    const end = Buffer.alloc(Math.min(stats.size, OUTPUT_BYTES));
    const handle = openSync(file, "r");
    readSync(handle, end, 0, end.length, stats.size - end.length);
    closeSync(handle);
    return end.toString("utf8");
  } catch {
    return undefined;
  }
}

/** Gives each command that ran in the background its result. */
export function reportEndedTasks({ state }: Hook, tasks: EndedTask[] = []): void {
  for (const ended of tasks.filter(({ task }) => state.files.get("background", task))) {
    state.apply(on.taskEnded, { ...ended, output: ended.outputFile ? endOfFile(ended.outputFile) : ended.output });
  }
}
