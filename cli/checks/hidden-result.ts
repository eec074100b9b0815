import { closingFailure } from "@/lib/core/checks/closing/phrases";
import { findMissing } from "@/lib/core/checks/missing";
import { plainLines } from "@/lib/core/checks/shared/lines";
import type { CheckReading } from "@/lib/core/checks/shared/reading";
import { EXCEPTION } from "@/lib/core/steps/output-lines";
import { clip, plural, tail } from "@/lib/text/format";
import type { Check } from "./plan";

const SAYS_FAILED = /(?<![\w.])[1-9]\d* (?:\w+ )?fail(?:ed|ing|ures?)\b|\bfail\w*[:=] *[1-9]/i;

/** With no exit code and no counts to go by, the closing lines decide: a crash, a missing program, or a failure. */
function lastWords(lines: string[]): string | undefined {
  const closing = lines.filter(Boolean).slice(-2);
  const said = closing.findLast((line) => SAYS_FAILED.test(line) || /(?<!\b0 )\bFAIL(?:ED)?\b(?![:= ]+0)/.test(line));
  return said ?? closing.slice(-1).find((line) => EXCEPTION.test(line)) ?? findMissing(lines.slice(-1))?.line;
}

/** Why a check that exited 0 has failed all the same, as when a pipe or `|| true` hides the real exit code. */
export function hiddenFailure({ command }: Check, output: string, reading: CheckReading | null): string | null {
  if (reading?.failed) return `It exited 0, but reported ${plural(reading.failed, "failure")}.`;
  // The user's own pattern overrides whatever else the output says.
  if (reading?.tool === "pattern") return null;
  const lines = plainLines(tail(output, 4000).trimEnd());
  const line = closingFailure(lines) ?? (!reading && command.includes("|") ? lastWords(lines) : undefined);
  return line ? `It exited 0, but its output ends with "${clip(line, 160)}".` : null;
}

/** A dry run may print the same counts as a real one. Under another name, such as `build`, it may be just what was meant. */
export function ranNoTests({ name, command }: Check, output: string): boolean {
  if (!/^(?:tests?|specs?|unit|e2e)$/i.test(name) || /&&|[;\n]/.test(command) || !/test|spec/.test(command))
    return false;
  if (/ --(?:list|listTests|list-tests|no-run|dry-run)(?: |$)/.test(command)) return true;
  // These echo each script that they run, and say nothing where no package has one.
  const mayLackScript = /^(?:pnpm .*(?<= )(?:-r|--recursive|--filter|-F)|p?npm .*--if-present)\b/.test(command);
  return mayLackScript && output.trim() === "" && !/[>|]| -s\b|--(?:silent|reporter|loglevel)| exec /.test(command);
}
