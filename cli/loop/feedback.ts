import { type Checked, describeCheck } from "@/cli/checks/run-checks";
import { head } from "@/lib/protocol/text";

export const PLACEHOLDER = "{feedback}";
export const TEXT_VARIABLE = "LOOPWATCH_FEEDBACK_TEXT";
/** Linux refuses an argument over 128 KiB, and a character may take 3 bytes. */
const ARGUMENT_CHARS = 40_000;

/** What the next attempt is told. It opens with a sentence, so that no program takes it for an option. */
export function writeFeedback(hints: string[], faults: Checked[]): string {
  const fromPeople = hints.map((hint) => `A person watching this run says: ${hint}`);
  const fromChecks = faults.map((check) => {
    const command = check.command ? `\n$ ${check.command}` : "";
    return `The check ${describeCheck(check)}.${command}\n${check.output}`.trimEnd();
  });
  return [...fromPeople, ...fromChecks].join("\n\n").replaceAll("\0", "");
}

/** Puts the text in place of `{feedback}`. It stays inside that one argument or variable, whatever it holds. */
export function fillPlaceholder([program = "", ...args]: string[], feedback: string, file: string) {
  const text =
    feedback.length > ARGUMENT_CHARS ? `${head(feedback, ARGUMENT_CHARS)}\n[The rest is in ${file}]` : feedback;
  const env: Record<string, string> = args.some((arg) => arg.includes(TEXT_VARIABLE)) ? { [TEXT_VARIABLE]: text } : {};
  return { words: [program, ...args.map((arg) => arg.replaceAll(PLACEHOLDER, () => text))], env };
}
