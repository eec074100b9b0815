import { join } from "node:path";
import { childProcess } from "@/cli/machine/child-process";
import { isAlive } from "@/cli/machine/is-alive";
import type { Connection } from "@/lib/sdk/config";
import { sleepInhibitors } from "@/lib/system/idle-sleep";
import { awakeFiles } from "../state/files";

/** Starts the process that keeps the machine awake for a run, unless it runs already or could do nothing here. */
export function startKeepingAwake(run: string, connection: Connection): void {
  const files = awakeFiles(run);
  const running = files.get("keeper");
  if ((running && isAlive(running)) || sleepInhibitors().length === 0) return;
  const args = [join(__dirname, "loopwatch-awake.cjs"), run];
  // Not among the arguments, where other users of the machine could read the token.
  const env = { ...process.env, LOOPWATCH_URL: connection.url, LOOPWATCH_TOKEN: connection.token };
  const child = childProcess().spawn(process.execPath, args, {
    env,
    cwd: __dirname,
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  });
  child.on("error", () => {}).unref();
  if (child.pid) files.set("keeper", child.pid);
}
