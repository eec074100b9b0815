import { type Attempt, countOf, distinct, since } from "../steps/attempt";
import { defineDetector } from "./detector";
import { code, type StepRule, shownBy, stepRules } from "./step-rules";

/** docs/evaluation.md has the evidence for these counts: run the evaluation after changing one. */
const STUCK = { staleInARow: 6, stale: 10, among: 16, thirdTimes: 2, polls: 3 };

const isStale = (attempt: Attempt) =>
  (attempt.seen > 0 || (attempt.foundNothing && !attempt.excused)) && !attempt.polls;

/** Most of the latest attempts tell the agent only what it has been told before, some for the third time. */
const nothingNew: StepRule<typeof STUCK> = ({ attempt, recent }, stuck) => {
  if (!isStale(attempt)) return null;
  const latest = recent.slice(-stuck.among);
  // An agent that keeps polling is waiting, and looks around meanwhile.
  if (latest.filter(({ polls }) => polls).length >= stuck.polls) return null;
  const inARow = since(recent, (other) => !isStale(other));
  const isUnbroken = countOf(inARow) >= stuck.staleInARow;
  const stale = isUnbroken ? inARow : latest.filter(isStale);
  if (!isUnbroken && countOf(stale) < stuck.stale) return null;
  const calls = distinct(stale, ({ call }) => call);
  if (calls < 2 || countOf(stale.filter(({ seen }) => seen > 1)) < stuck.thirdTimes) return null;

  const labels = [...new Set(stale.map(({ label }) => label))];
  const shown = labels.slice(0, 3).map(code).join(", ") + (labels.length > 3 ? ` and ${labels.length - 3} more` : "");
  return {
    ...shownBy(stale, attempt, stale.map(({ call }) => call).sort()[0] ?? "", { patience: 4 }),
    summary: `The agent keeps going round the same ${calls} calls, with the same results: ${shown}.`,
    quote: labels.join("\n"),
    layer: "loop",
    advice:
      "Mend the loop: the agent has run out of ideas. Give it a lead or a narrower goal, or start a fresh attempt.",
    suggestedSteer: `You are going in circles: ${shown}. Write down what these have ruled out, then try something that you have not tried.`,
  };
};

export const cycling = defineDetector({
  reason: "cycling",
  label: "Went in circles",
  looping: true,
  thresholds: STUCK,
  detect: stepRules(nothingNew),
});
