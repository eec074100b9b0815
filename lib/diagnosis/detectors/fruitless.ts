import { isStale, since } from "../steps/history";
import { code, type Detector, traced } from "../steps/trouble";

const WARNING = 8;

/** Search after search with no match, and nothing else achieved in between. */
export const fruitless: Detector = ({ step, trace, recent, thresholds }) => {
  if (!step.foundNothing) return null;
  const spell = since(recent, (other) => !other.foundNothing && !other.error && other.kind !== "other");
  const searches = spell.filter((other) => other.foundNothing && !other.excused);
  if (searches.length < WARNING) return null;

  // New searches that find nothing still rule things out. Searches made before do not.
  const repeats = searches.filter(isStale).length;
  const stuck = repeats >= thresholds.repeatedSearches && repeats * 2 >= searches.length;
  const count = spell.length === recent.length && recent.length > 30 ? `At least ${searches.length}` : searches.length;
  return {
    signal: {
      reason: "fruitless",
      cause: "searches",
      level: stuck ? "stuck" : "warning",
      summary: `${count} searches in a row have found nothing${stuck ? `, ${repeats} of them made before` : ""}. The latest is ${code(step.label)}.`,
      quote: step.label,
      layer: "loop",
      advice:
        "Mend the loop: what the agent looks for may not be there. Say in the goal where it is, or when to give up.",
      suggestedSteer:
        "Your searches are finding nothing. Consider that it may not exist or has another name, and tell me what you need.",
      ...traced(searches, trace),
    },
    marks: [trace.pair],
    cures: [],
    fadesAfter: 1,
  };
};
