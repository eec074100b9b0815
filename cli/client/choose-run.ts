import { randomUUID } from "node:crypto";
import { LIMITS } from "@/lib/protocol/limits";
import { LoopwatchError } from "@/lib/sdk";
import { callingRun } from "../hook/calling-run";

export const newRunKey = (command: string) => `${command}-${randomUUID().slice(0, 13)}`;

function namedRun(given: string | undefined): string | undefined {
  const key = given ?? (process.env.LOOPWATCH_RUN || undefined);
  if (key && key.length > LIMITS.nameChars) {
    throw new LoopwatchError("usage", `LOOPWATCH_RUN is longer than ${LIMITS.nameChars} characters.`);
  }
  return key;
}

/** The run that a command was told to report to, or was called from. */
export const existingRun = (given: string | undefined) => namedRun(given) ?? callingRun();

/** The runs whose agents have called this command, and so wait for it. */
export const enclosingRuns = () => [process.env.LOOPWATCH_RUN, callingRun()].filter((key) => key !== undefined);

/** For a command that starts and finishes its run. Inside another run it starts a child, so as not to finish that one. */
export function runToOwn(command: string, given: string | undefined): { key: string; parent: string | undefined } {
  const parent = process.env.LOOPWATCH_PARENT || callingRun();
  const key = namedRun(given);
  return { key: key === undefined || key === parent ? newRunKey(command) : key, parent };
}

/** What a child needs to report to the run that owns it. */
export const childEnvironment = (key: string) => ({ LOOPWATCH_RUN: key, LOOPWATCH_PARENT: key });
