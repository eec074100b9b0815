import { distinct, isStale, type Trace } from "../steps/history";
import { code, type Detector, traced } from "../steps/trouble";

const LONGEST = 10;
const LAPS = 3;
const FEWEST_STEPS = 8;
/** Without a fixed order, it takes this many stale steps among the latest. */
const AIMLESS = { stale: 10, among: 16 };

/** The latest steps, as far back as they repeat with this period. */
function stretch(recent: Trace[], period: number): Trace[] {
  let start = recent.length - period;
  while (start > 0 && recent[start - 1]?.pair === recent[start - 1 + period]?.pair) start -= 1;
  return recent.slice(Math.max(0, start));
}

function inOrder(recent: Trace[]): Trace[] | null {
  for (let period = 2; period <= LONGEST; period++) {
    const steps = stretch(recent, period);
    if (steps.length >= Math.max(FEWEST_STEPS, period * 2 + 2)) return steps;
  }
  return null;
}

function inAnyOrder(recent: Trace[]): Trace[] | null {
  const isOld = (trace: Trace) =>
    isStale(trace) || (trace.error !== undefined && trace.kind !== "run" && !trace.news && !trace.excused);
  const stale = recent.slice(-AIMLESS.among).filter(isOld);
  const thirdTimes = stale.filter((trace) => trace.times >= LAPS).length;
  return stale.length >= AIMLESS.stale && thirdTimes >= LAPS ? stale : null;
}

/** A few calls, over and over, with the same results. */
export const cycling: Detector = ({ trace, recent }) => {
  if (!isStale(trace)) return null;
  const steps = inOrder(recent) ?? inAnyOrder(recent);
  if (!steps || distinct(steps, (each) => each.pair) < 2) return null;
  // Sleep, look, sleep, look: that is waiting, and `repeating` judges its pace.
  if (steps.filter((each) => each.polls).length * 2 >= steps.length - 1) return null;

  const members = [...new Map(steps.map((each) => [each.pair, each])).values()];
  const labels = [...new Set(members.map((member) => code(member.label)))];
  const shown = labels.slice(0, 3).join(", ") + (labels.length > 3 ? ` and ${labels.length - 3} more` : "");
  const marks = members.map((member) => member.pair).sort();
  return {
    signal: {
      reason: "cycling",
      cause: marks[0] ?? trace.pair,
      level: "stuck",
      summary: `The agent keeps going round the same ${members.length} calls, with the same results: ${shown}.`,
      quote: members.map((member) => member.label).join("\n"),
      layer: "loop",
      advice:
        "Mend the loop: the agent has run out of ideas. Give it a lead or a narrower goal, or start a fresh attempt.",
      suggestedSteer: `You are going in circles: ${shown}. Write down what these have ruled out, then try something that you have not tried.`,
      ...traced(steps, trace),
    },
    marks,
    cures: [],
    fadesAfter: 4,
  };
};
