import { basename } from "node:path";
import { type Checked, describeCheck } from "@/cli/checks/run-checks";
import { head } from "@/lib/protocol/text";
import { LoopwatchError } from "@/lib/sdk";

const PLACEHOLDER = "{feedback}";
/** Linux refuses an argument over 128 KiB, and a character may take 3 bytes. */
const ARGUMENT_CHARS = 40_000;
const SHELLS = new Set(["sh", "bash", "dash", "zsh", "ksh", "ash", "fish"]);

/** What the next attempt is told. It opens with a sentence, so that no program takes it for an option. */
export function writeFeedback(hints: string[], faults: Checked[]): string {
  const fromPeople = hints.map((hint) => `A person watching this run says: ${hint}`);
  const fromChecks = faults.map((check) => {
    const command = check.command ? `\n$ ${check.command}` : "";
    return `The check ${describeCheck(check)}.${command}\n${check.output}`.trimEnd();
  });
  return [...fromPeople, ...fromChecks].join("\n\n").replaceAll("\0", "");
}

/** Puts the text in place of `{feedback}`. It stays inside that one argument, whatever it holds. */
export function fillPlaceholder([program = "", ...args]: string[], feedback: string, file: string): string[] {
  const text =
    feedback.length > ARGUMENT_CHARS ? `${head(feedback, ARGUMENT_CHARS)}\n[The rest is in ${file}]` : feedback;
  return [program, ...args.map((arg) => arg.replaceAll(PLACEHOLDER, () => text))];
}

/** A shell would run whatever the checks printed, so the placeholder may not stand in a script. */
export function refuseFeedbackAsScript(command: string[]): void {
  const shell = command.findIndex((word) => SHELLS.has(basename(word)));
  const first = command.findIndex((word, index) => index > shell && !word.startsWith("-"));
  const takesScript = command.slice(shell + 1, first).some((word) => /^-[a-z]+$/.test(word) && word.includes("c"));
  if (shell < 0 || !takesScript || !command[first]?.includes(PLACEHOLDER)) return;
  throw new LoopwatchError(
    "usage",
    `${PLACEHOLDER} stands in a shell script, which would run the checks' output as commands. ` +
      'Write "$(cat "$LOOPWATCH_FEEDBACK")" there instead.',
  );
}
