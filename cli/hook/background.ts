import type { ChildProcess } from "node:child_process";
import { childProcess } from "../machine/child-process";
import type { Hook } from "./hook";

/** What a process of the hook does that Loopwatch started itself, and not a harness. */
export type Role = "--listen" | "--watch" | "--snapshot" | "--await-wake" | "--typed" | `--check=${string}`;

/** Starts the hook again for the same conversation, as a process that holds up nothing and may outlive the harness. */
export function startInBackground({ adapter, context }: Hook, role: Role): ChildProcess {
  const args = [process.argv[1] ?? "", adapter.name, role];
  const { session, cwd, records } = context;
  args.push(
    `--context=${JSON.stringify({ session, cwd, records: typeof records === "string" ? records : undefined })}`,
  );
  const child = childProcess().spawn(process.execPath, args, { detached: true, stdio: "ignore", windowsHide: true });
  child.on("error", () => {}).unref();
  return child;
}
