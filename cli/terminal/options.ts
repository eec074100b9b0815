import { InvalidArgumentError, Option } from "commander";
import { LIMITS } from "@/lib/protocol/limits";

export function parseName(value: string): string {
  if (value.trim() !== "" && value.length <= LIMITS.nameChars) return value;
  throw new InvalidArgumentError(`It must have 1 to ${LIMITS.nameChars} characters.`);
}

export function parseText(value: string): string {
  if (value.trim() !== "") return value;
  throw new InvalidArgumentError("It must not be blank.");
}

export function parseSeconds(value: string): number {
  const seconds = Number(value);
  if (seconds > 0 && Number.isFinite(seconds)) return seconds;
  throw new InvalidArgumentError("It must be a number of seconds above 0.");
}

export function parseCount(value: string): number {
  const count = Number(value);
  if (Number.isSafeInteger(count) && count > 0) return count;
  throw new InvalidArgumentError("It must be a whole number above 0.");
}

/** For an option that may be given several times. */
export function repeated<T>(parse: (value: string) => T) {
  return (value: string, earlier: T[] = []) => [...earlier, parse(value)];
}

export const runOption = () =>
  new Option("--run <key>", "the run to report to (default: LOOPWATCH_RUN, else a new run)").argParser(parseName);
