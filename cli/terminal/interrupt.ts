import { constants } from "node:os";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** A shell's exit code for a process that a signal ended. */
export const signalExitCode = (signal: NodeJS.Signals) => 128 + constants.signals[signal];

/** Aborts on SIGINT, SIGTERM and SIGHUP, with the signal's name as the reason, so that a command can tidy up. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  // Tidying up is bounded, and a second Ctrl-C must not cut it short and leave a child running.
  for (const signal of SIGNALS) process.on(signal, () => controller.abort(signal));
  // An error on a closed terminal or pipe must not cut it short either.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  return controller.signal;
}

/** The process signal that aborted it, if one did. */
export function interruptedBy(signal: AbortSignal): NodeJS.Signals | undefined {
  return SIGNALS.find((name) => name === signal.reason);
}

/** The summary of a run that was cancelled. */
export function whyEnded(signal: AbortSignal): string {
  const interrupt = interruptedBy(signal);
  return interrupt ? `Interrupted by ${interrupt}.` : "Stopped by a person.";
}
