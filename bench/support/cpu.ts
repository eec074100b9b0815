import fs from "node:fs";

/** Linux counts in hundredths of a second, whatever its own clock. */
const TICK_MS = 10;

function statOf(pid: string) {
  try {
    const line = fs.readFileSync(`/proc/${pid}/stat`, "utf8");
    // The fields from the third on, since the second is a name that may hold spaces.
    const fields = line
      .slice(line.lastIndexOf(")") + 2)
      .split(" ")
      .map(Number);
    return [{ pid: Number(pid), parent: fields[1], ticks: fields.slice(11, 15).reduce((sum, ticks) => sum + ticks) }];
  } catch {
    // It ended after the folder was listed.
    return [];
  }
}

/** The user and system time of a process, its threads and its children, ended ones included. */
export function cpuMsOf(pid: number | undefined): number {
  if (process.platform !== "linux") throw new Error("CPU time is read from /proc, so this measure needs Linux.");
  return fs
    .readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap(statOf)
    .filter((one) => one.pid === pid || one.parent === pid)
    .reduce((sum, { ticks }) => sum + ticks * TICK_MS, 0);
}
