import type { Ran } from "@/cli/machine/run-program";
import { LoopwatchError } from "@/lib/sdk/errors";

/** In each file that the command writes, which tells it from one that a person wrote. */
export const MARK = "Written by `loopwatch service install`, which replaces it.";

export interface Definition {
  program: string;
  args: string[];
  env: Record<string, string>;
}

export type ServiceState = { kind: "running"; pid: string } | { kind: "exited"; code: string } | { kind: "stopped" };

/** The system's own way to keep a user's program running. */
export interface ServiceManager {
  file: string;
  /** The command that shows the server's output. */
  logs: string;
  render(definition: Definition): string;
  /** Throws if this user has no such manager to talk to. */
  check(): void;
  /** Loads the file, and starts or restarts the server. */
  start(): Promise<void>;
  /** Stops the server, and keeps it from starting again. */
  stop(): Promise<void>;
  state(): ServiceState;
  /** When it runs: from boot, or only while the user is logged in. */
  lifetime(): string;
}

export function succeeded(command: string, ran: Ran): Ran {
  if (ran.ok) return ran;
  throw new LoopwatchError("service", `\`${command}\` failed: ${ran.said}`);
}
