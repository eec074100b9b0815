import { spawnSync } from "node:child_process";
import { codeOf } from "@/lib/sdk/errors";

const TIMEOUT_MS = 30_000;

export interface Ran {
  ok: boolean;
  /** The program is not installed. */
  missing: boolean;
  stdout: string;
  /** All that it printed, or why it could not run. */
  said: string;
}

/** Runs one of the system's own tools to its end, with no shell and no input. */
export function runProgram(program: string, args: string[], env: Record<string, string> = {}): Ran {
  const { status, error, stdout, stderr } = spawnSync(program, args, {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "pipe"],
    env: { ...process.env, ...env },
    timeout: TIMEOUT_MS,
  });
  const failure = codeOf(error) === "ETIMEDOUT" ? `It did not end within ${TIMEOUT_MS / 1000} s.` : error?.message;
  return {
    ok: status === 0 && !error,
    missing: codeOf(error) === "ENOENT",
    stdout: stdout ?? "",
    said: [stdout?.trim(), stderr?.trim(), failure].filter(Boolean).join("\n"),
  };
}
