import type { RunStep } from "./corpus";

/** For each step, whether the rule's alarm is on after it. */
export type Rule = (steps: RunStep[]) => boolean[];

const calls = (steps: RunStep[]) => steps.map((step) => JSON.stringify([step.tool, step.input]));
const results = (steps: RunStep[]) => steps.map((step) => JSON.stringify([step.tool, step.input, step.output]));

/** Whether the keys up to `end` finish with `laps` rounds of one sequence of `period` keys. */
function endsInLaps(keys: string[], end: number, period: number, laps: number): boolean {
  const start = end + 1 - period * laps;
  return start >= 0 && keys.slice(start + period, end + 1).every((key, index) => key === keys[start + index]);
}

/** The same call and result 4 times in a row, the same failing call 3 times, or two calls alternating for 6 steps. */
const openHands: Rule = (steps) => {
  const [called, answered] = [calls(steps), results(steps)];
  return steps.map(
    (_, end) =>
      endsInLaps(answered, end, 1, 4) ||
      (endsInLaps(called, end, 1, 3) && steps.slice(end - 2, end + 1).every((step) => step.error)) ||
      endsInLaps(answered, end, 2, 3),
  );
};

/** A cycle of 1 to 5 calls, 5 times. */
const geminiCli: Rule = (steps) =>
  calls(steps).map((_, end, keys) => [1, 2, 3, 4, 5].some((period) => endsInLaps(keys, end, period, 5)));

/** The same call 3 times in a row. */
const openCode: Rule = (steps) => calls(steps).map((_, end, keys) => endsInLaps(keys, end, 1, 3));

const anyOfThem: Rule = (steps) => {
  const alarms = [openHands, geminiCli, openCode].map((rule) => rule(steps));
  return steps.map((_, index) => alarms.some((alarm) => alarm[index]));
};

export const PUBLISHED_RULES: Record<string, Rule> = {
  OpenHands: openHands,
  "Gemini CLI": geminiCli,
  OpenCode: openCode,
  "All three": anyOfThem,
};
