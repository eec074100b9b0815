import type { Answer } from "@/lib/sdk";
import { EXIT, printMessage } from "./output";

const EXIT_CODES = {
  approved: EXIT.ok,
  answered: EXIT.ok,
  rejected: EXIT.failed,
  expired: EXIT.unanswered,
  withdrawn: EXIT.unanswered,
};

/** Prints the answer and gives its exit code. An outcome that this version does not know is never 0. */
export function printAnswer(answer: Answer, json: boolean | undefined): number {
  if (json) {
    const unfiled = { status: answer.outcome, decision: null };
    console.log(JSON.stringify({ ...(answer.request ?? unfiled), outcome: answer.outcome }));
  } else if (answer.outcome === "answered") {
    // The answer stands alone on standard output, for `choice=$(loopwatch ask …)`.
    for (const text of Object.values(answer.answers ?? {}).flat()) console.log(text);
    if (answer.note) printMessage(`Note from ${answer.by.name}: ${answer.note}`);
  } else {
    console.log("note" in answer && answer.note ? `${answer.outcome}: ${answer.note}` : answer.outcome);
  }
  return EXIT_CODES[answer.outcome] ?? EXIT.unanswered;
}
