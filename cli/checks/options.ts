import { type Command, InvalidArgumentError } from "commander";
import { addCommand, suggestedCheckFor } from "@/cli/saved-checks/suggest";
import { parseName, parseSeconds, parseText, repeated } from "@/cli/terminal/options";
import { printMessage } from "@/cli/terminal/output";
import { compileCountPattern } from "@/lib/core/checks/count-pattern";
import { LoopwatchError } from "@/lib/sdk";
import { messageOf } from "@/lib/sdk/errors";
import { type Check, type CheckPlan, IN_SAVED_CHECK, savedPlan } from "./plan";

export type Named = { name: string; value: string };

export interface CheckFlags {
  check?: Named[];
  count?: Named[];
  junit?: string[];
  checkTimeout?: number;
  allowEmpty?: boolean;
}

const named = (example: string) => (text: string) => {
  const at = text.indexOf("=");
  const value = text.slice(at + 1);
  if (at < 1 || value.trim() === "") throw new InvalidArgumentError(`It needs a name and "=", as in ${example}.`);
  return { name: parseName(text.slice(0, at).trim()), value };
};

export const parseCheck = named('tests="npm test"');

export function withCheckOptions(command: Command): Command {
  return command
    .option(
      "--check <name=command>",
      "a check, run in a shell (repeatable; default: the saved checks)",
      repeated(parseCheck),
    )
    .option(
      "--junit <file>",
      "a JUnit report that a check writes, or a folder or glob of them (repeatable)",
      repeated(parseText),
    )
    .option(
      "--count <name=pattern>",
      "a regular expression whose group captures that check's number of failures",
      repeated(named("lint='(\\d+) problems'")),
    )
    .option("--check-timeout <seconds>", "fail a check that takes longer", parseSeconds)
    .option("--allow-empty", "count it as a pass when a test runner ran no tests");
}

function savedOrRefuse(): Pick<CheckPlan, "checks" | "saved"> {
  if (process.env[IN_SAVED_CHECK])
    throw new LoopwatchError("usage", "A saved check cannot run the saved checks. Give this command a --check.");
  const plan = savedPlan(".");
  if (plan) return plan;
  const example = suggestedCheckFor(".") ?? { name: "tests", command: "COMMAND" };
  throw new LoopwatchError(
    "usage",
    `There are no checks. Give --check NAME=COMMAND, or save one: ${addCommand(example)}`,
  );
}

/** Checks that were given do not need the saved ones, so a damaged file is only worth a warning. */
function savedIfReadable(): Check[] {
  try {
    return savedPlan(".")?.checks ?? [];
  } catch (error) {
    if (!(error instanceof LoopwatchError)) throw error;
    printMessage(`${error.message} The checks that were given run all the same.`);
    return [];
  }
}

/** Under a saved check's name, another command's pass would take the place of that check's failure. */
function apartFromSaved(checks: Check[]): Check[] {
  const saved = savedIfReadable();
  const isRival = ({ name, command }: Check) => saved.some((one) => one.name === name && one.command !== command);
  return checks.map((one) => (isRival(one) ? { ...one, name: `${one.name} (another command)` } : one));
}

export function planChecks({ check, count = [], junit = [], checkTimeout, allowEmpty = false }: CheckFlags): CheckPlan {
  const given = check?.map(({ name, value }): Check => ({ name, command: value }));
  const { checks: chosen, saved } = given ? { checks: given, saved: undefined } : savedOrRefuse();
  const names = chosen.map(({ name }) => name);
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  if (twice) throw new LoopwatchError("usage", `Two checks are named "${twice}". Give each its own name.`);
  const stray = count.find(({ name }) => !names.includes(name));
  if (stray) throw new LoopwatchError("usage", `--count names "${stray.name}", but there is no such --check.`);
  const checks = chosen.map((one) => {
    const source = count.findLast(({ name }) => name === one.name)?.value;
    try {
      return { ...one, pattern: source === undefined ? undefined : compileCountPattern(source) };
    } catch (cause) {
      throw new LoopwatchError("usage", `--count ${one.name}: ${messageOf(cause)}`, { cause });
    }
  });
  return { checks: given ? apartFromSaved(checks) : checks, saved, junit, timeoutSeconds: checkTimeout, allowEmpty };
}
