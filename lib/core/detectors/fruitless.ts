import { countOf, gains, since } from "../steps/attempt";
import { defineDetector } from "./detector";
import { code, type StepRule, shownBy, stepRules } from "./step-rules";

/** docs/evaluation.md has the evidence for these counts: run the evaluation after changing one. */
const STUCK = { emptySearches: 12, sameQuery: 6 };

const ADVICE = {
  layer: "loop",
  advice: "Mend the loop: what the agent looks for may not be there. Say in the goal where it is, or when to give up.",
  suggestedSteer:
    "Your searches are getting nowhere. Consider that it may not exist or has another name, and tell me what you need.",
} as const;

/** Searches keep finding nothing, with no edit and no new match in between. */
const emptySearches: StepRule<typeof STUCK> = ({ step, attempt, recent }, stuck) => {
  if (!attempt.foundNothing) return null;
  const stretch = since(recent, (other) => other.edited || (gains(other) && (other.query || other.ran)));
  const empty = stretch.filter((other) => other.foundNothing && !other.excused);
  if (countOf(empty) < stuck.emptySearches || stretch.filter(gains).length >= empty.length) return null;
  return {
    ...shownBy(empty, attempt, "searches", { endsWith: "program", patience: 3 }),
    summary: `${empty.length} searches have found nothing, with no match in between. The latest is ${code(step.label)}.`,
    quote: step.label,
    ...ADVICE,
  };
};

/** One thing is searched for again and again, wherever and with whatever result, and nothing is edited. */
const sameQuery: StepRule<typeof STUCK> = ({ step, attempt, recent }, stuck) => {
  if (!attempt.query || attempt.polls) return null;
  const searches = since(recent, ({ edited }) => edited).filter(
    ({ query, excused }) => query === attempt.query && !excused,
  );
  // One search over many files, each with matches of its own, is a survey.
  if (countOf(searches) < stuck.sameQuery || searches.filter(gains).length * 2 > searches.length) return null;
  return {
    ...shownBy(searches, attempt, attempt.query, { patience: 3 }),
    summary: `The agent has searched for the same thing ${searches.length} times. The latest is ${code(step.label)}.`,
    quote: step.label,
    ...ADVICE,
  };
};

export const fruitless = defineDetector({
  reason: "fruitless",
  label: "Got nowhere",
  looping: true,
  thresholds: STUCK,
  detect: stepRules(emptySearches, sameQuery),
});
