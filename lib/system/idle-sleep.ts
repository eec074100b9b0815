import type { ChildProcess } from "node:child_process";
import { findProgram, inPowerShell } from "./programs";

/** 2147483649 is ES_CONTINUOUS | ES_SYSTEM_REQUIRED. Double quotes would not survive the built-in PowerShell's command line. */
const STAY_AWAKE_ON_WINDOWS = [
  "$import = '[DllImport(~kernel32.dll~)] public static extern uint SetThreadExecutionState(uint flags);'",
  "$power = Add-Type -Name Power -PassThru -MemberDefinition $import.Replace([char]'~', [char]34)",
  "$null = $power::SetThreadExecutionState(2147483649)",
  "$null = [Console]::In.ReadToEnd()",
].join("; ");

/**
 * Commands that prevent idle sleep while they run, best first. Each ends when this process does, even if it is killed:
 * by its id, or because its input closes. Empty where the system has none, or the user has switched this off.
 */
export function sleepInhibitors(platform = process.platform): string[][] {
  if (process.env.LOOPWATCH_KEEP_AWAKE === "0") return [];
  if (platform === "win32") return [inPowerShell(STAY_AWAKE_ON_WINDOWS)];
  const program = findProgram(platform === "darwin" ? "caffeinate" : "systemd-inhibit");
  if (!program) return [];
  if (platform === "darwin") return [[program, "-i", "-w", `${process.pid}`]];
  // Desktops suspend in spite of an `idle` lock, but outside a local session only that one may be allowed.
  return ["idle:sleep", "idle"].map((what) => [
    program,
    `--what=${what}`,
    "--who=Loopwatch",
    "--why=An agent is working unattended",
    "cat",
  ]);
}

/** Keeps the machine from idle sleep, where the system allows it. Gives the call that lets it sleep again. */
export function preventIdleSleep(platform = process.platform): () => void {
  const untried = sleepInhibitors(platform);
  let child: ChildProcess | undefined;
  function tryNext(): void {
    const [program, ...args] = untried.shift() ?? [];
    if (!program) return;
    // Away from the terminal, where a refusal would become a prompt for a password.
    const detached = platform !== "win32";
    child = process
      .getBuiltinModule("node:child_process")
      .spawn(program, args, { stdio: ["pipe", "ignore", "ignore"], detached, windowsHide: true });
    child
      .on("error", () => {})
      .on("exit", tryNext)
      .unref();
    child.stdin?.on("error", () => {});
  }
  tryNext();
  return () => {
    untried.length = 0;
    child?.stdin?.destroy();
    child?.kill();
  };
}
