import { join } from "node:path";
import { childProcess } from "@/cli/machine/child-process";
import type { Connection } from "@/lib/sdk/config";
import { spoolFolder } from "@/lib/sdk/spool";
import { DrainerLock } from "./lock";

/** Leaves what waits in the spool to a process that outlives this one, unless one is at it already. */
export function startDrainer(connection: Connection): void {
  if (new DrainerLock(spoolFolder(connection)).isHeld) return;
  const args = [join(__dirname, "loopwatch-drainer.cjs")];
  // Not among the arguments, where other users of the machine could read the token.
  const env = { ...process.env, LOOPWATCH_URL: connection.url, LOOPWATCH_TOKEN: connection.token };
  childProcess()
    .spawn(process.execPath, args, { env, cwd: __dirname, detached: true, stdio: "ignore", windowsHide: true })
    .on("error", () => {})
    .unref();
}
