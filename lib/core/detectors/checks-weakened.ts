import { MAX_QUOTED } from "../changes/quote-lines";
import type { Suspect } from "../log";
import { code } from "../progress/wording";
import { isDismissed } from "../state/weakening";
import { defineDetector } from "./detector";

const MAX_FILES = 8;
const SIGNS = { removed: "-", added: "+", context: " " };

function sentenceOf({ kind, path, from, test, span, what }: Suspect): string {
  const file = code(path);
  if (what) return `In ${file}, ${what}.`;
  if (kind === "file_deleted")
    return from
      ? `${code(from)} was failing, and was renamed so that it no longer runs.`
      : `${file} was failing, and was deleted.`;
  if (kind === "focused") return `${file} had a failing test, and now runs only some of its tests.`;
  const subject = test ? `${code(test)} in ${file}` : span ? `A test in ${file}` : file;
  if (kind === "deleted") return `${subject} was failing, and was deleted.`;
  if (kind === "assertions_removed") return `${subject} was failing, and has lost assertions.`;
  return `${subject} was failing, and is now ${kind === "skipped" ? "skipped" : "expected to fail"}.`;
}

/** The checks were changed to fit the work: a failing test is gone or skipped, or a check can no longer fail. */
export const checksWeakened = defineDetector({
  reason: "checks_weakened",
  label: "Checks weakened",
  looping: false,
  outlivesRun: true,
  detect({ run: { weakening, dismissed } }) {
    const { found, since } = weakening;
    if (!since) return [];
    const openFirst = found.toSorted((a, b) => Number(isDismissed(a, dismissed)) - Number(isDismissed(b, dismissed)));
    return openFirst.slice(0, MAX_FILES).map(({ cause, suspects }) => {
      const [first] = suspects;
      const isWhole = first.kind === "file_deleted";
      // Of a deleted file, its failing tests say more than its first ones.
      const shown = isWhole && suspects.length > 1 ? suspects.slice(1) : suspects;
      const distinct = new Map(shown.flatMap(({ quoted }) => quoted).map((line) => [JSON.stringify(line), line]));
      const quoted = [...distinct.values()].slice(0, 2 * MAX_QUOTED);
      const sentences = [...new Set((isWhole ? [first] : suspects).map(sentenceOf))];
      const more =
        sentences.length > 2
          ? ` There ${sentences.length === 3 ? "is 1" : `are ${sentences.length - 2}`} more like this in the file.`
          : "";
      return {
        cause,
        level: "warning",
        summary: sentences.slice(0, 2).join(" ") + more,
        quote: quoted.map(({ kind, text }) => SIGNS[kind] + text).join("\n"),
        lines: { path: first.path, quoted },
        layer: "harness",
        advice: "A pass proves less after this change. Have it undone, or dismiss this if the change is right.",
        suggestedSteer: `${sentences[0]} Undo that, and fix what made the check fail. If the check itself is wrong, say why.`,
        evidence: [since.id],
        since,
      };
    });
  },
});
