import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

/** A process's state letter, such as T for frozen. Empty once it has ended. */
export function stateOf(pid: string): string {
  const stat = `/proc/${pid.trim()}/stat`;
  const state = existsSync(stat)
    ? readFileSync(stat, "utf8").split(") ")[1]
    : spawnSync("ps", ["-o", "state=", "-p", pid.trim()], { encoding: "utf8" }).stdout;
  return (state ?? "").trim().slice(0, 1).replace("Z", "");
}

/** An agent that works for ever, and starts a tool in a process group of its own, as real agents do. */
export const ENDLESS_AGENT = `
const tool = require("node:child_process").spawn("sleep", ["600"], { detached: true, stdio: "ignore" });
require("node:fs").writeFileSync("pid", String(tool.pid));`;
