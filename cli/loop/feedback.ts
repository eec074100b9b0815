import { type CheckOutcome, describeCheck } from "@/cli/checks/run-checks";
import { head } from "@/lib/text/format";

export const PLACEHOLDER = "{feedback}";
export const TEXT_VARIABLE = "LOOPWATCH_FEEDBACK_TEXT";
/** Linux refuses an argument over 128 KiB, and a character may take 3 bytes. */
const ARGUMENT_CHARS = 40_000;

/** What the next attempt is told. It opens with a sentence, so that no program takes it for an option. */
export function writeFeedback(hints: string[], failures: CheckOutcome[], timedOutAfter?: number): string {
  const fromPeople = hints.map((hint) => `A person watching this run says: ${hint}`);
  const fromChecks = failures.map((check) => {
    if (check.missing)
      return `The check ${check.name} could not run, because ${check.missing}. That says nothing about your work: do not change the code to get around it.`;
    const command = check.command ? `\n$ ${check.command}` : "";
    return `The check ${describeCheck(check)}.${command}\n${check.output}`.trimEnd();
  });
  const fromLoop = timedOutAfter
    ? [`The last attempt was ended after ${timedOutAfter} s. Run nothing that waits for ever.`]
    : [];
  return [...fromPeople, ...fromLoop, ...fromChecks].join("\n\n").replaceAll("\0", "");
}

/** Puts the text in place of `{feedback}`. It stays inside that one argument or variable, whatever it holds. */
export function fillPlaceholder([program = "", ...args]: string[], feedback: string, file: string) {
  const text =
    feedback.length > ARGUMENT_CHARS ? `${head(feedback, ARGUMENT_CHARS)}\n[The rest is in ${file}]` : feedback;
  const env: Record<string, string> = args.some((arg) => arg.includes(TEXT_VARIABLE)) ? { [TEXT_VARIABLE]: text } : {};
  return { words: [program, ...args.map((arg) => arg.replaceAll(PLACEHOLDER, () => text))], env };
}
