import { spawn } from "node:child_process";

/** Its input ends without a line only if this process has died. Without `pgrep`, the child's group is still ended. */
const SCRIPT = `read -r released && exit
family() { echo "$1"; for child in $(pgrep -P "$1"); do family "$child"; done; }
all="-$1 $(family "$1")"
for one in $all; do kill -s TERM -- "$one"; done
sleep 2
for one in $all; do kill -s KILL -- "$one"; done`;

/** Ends a child and what it started if this process is killed, which no handler here would see. Gives the call that lifts that. */
export function endWithThisProcess(pid: number): () => void {
  if (process.platform === "win32") return () => {};
  const guard = spawn("/bin/sh", ["-c", SCRIPT, "loopwatch-guard", String(pid)], {
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  guard.on("error", () => {}).unref();
  guard.stdin?.on("error", () => {});
  return () => void guard.stdin?.end("\n");
}
