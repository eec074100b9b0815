import { type Command, InvalidArgumentError } from "commander";
import { parseName, parseSeconds, parseText, repeated } from "@/cli/options";
import { compileCountPattern } from "@/lib/checks/count-pattern";
import { LoopwatchError } from "@/lib/sdk";
import { messageOf } from "@/lib/sdk/errors";

type Named = { name: string; value: string };

export interface CheckFlags {
  check: Named[];
  count?: Named[];
  junit?: string[];
  checkTimeout?: number;
  allowEmpty?: boolean;
}

export interface Check {
  name: string;
  command: string;
  pattern: RegExp | undefined;
}

export interface CheckPlan {
  checks: Check[];
  junit: string[];
  timeoutSeconds: number | undefined;
  allowEmpty: boolean;
}

const named = (example: string) => (text: string) => {
  const at = text.indexOf("=");
  const value = text.slice(at + 1);
  if (at < 1 || value.trim() === "") throw new InvalidArgumentError(`It needs a name and "=", as in ${example}.`);
  return { name: parseName(text.slice(0, at).trim()), value };
};

export function withCheckOptions(command: Command): Command {
  return command
    .requiredOption(
      "--check <name=command>",
      "a check, run in a shell (repeatable)",
      repeated(named('tests="npm test"')),
    )
    .option("--junit <file>", "a JUnit report that a check writes (repeatable)", repeated(parseText))
    .option(
      "--count <name=pattern>",
      "a regular expression whose group captures that check's number of failures",
      repeated(named("lint='(\\d+) problems'")),
    )
    .option("--check-timeout <seconds>", "fail a check that takes longer", parseSeconds)
    .option("--allow-empty", "count it as a pass when a test runner ran no tests");
}

export function planChecks({ check, count = [], junit = [], checkTimeout, allowEmpty = false }: CheckFlags): CheckPlan {
  const names = check.map(({ name }) => name);
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  if (twice) throw new LoopwatchError("usage", `Two checks are named "${twice}". Give each its own name.`);
  const stray = count.find(({ name }) => !names.includes(name));
  if (stray) throw new LoopwatchError("usage", `--count names "${stray.name}", but there is no such --check.`);
  const checks = check.map(({ name, value }) => {
    const source = count.findLast((one) => one.name === name)?.value;
    try {
      return { name, command: value, pattern: source === undefined ? undefined : compileCountPattern(source) };
    } catch (cause) {
      throw new LoopwatchError("usage", `--count ${name}: ${messageOf(cause)}`, { cause });
    }
  });
  return { checks, junit, timeoutSeconds: checkTimeout, allowEmpty };
}
