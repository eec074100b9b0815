import type { DetectedFinding } from "../state/findings";
import type { Failure, Step } from "../steps/step";

type Advice = Pick<DetectedFinding, "layer" | "advice">;

/** Errors that no change of plan can cure. */
const HARNESS_FAULTS: [RegExp, string][] = [
  [
    /permission|denied|forbidden|unauthori[sz]ed|not (?:allowed|permitted)|EACCES|EPERM|read-only|credential|\b40[13]\b/i,
    "the agent lacks a permission or a credential. Grant it, or tell the agent to do without.",
  ],
  [
    /rate.?limit|too many requests|quota|\b429\b/i,
    "a service is limiting the agent. Raise the quota, or pause the run until it resets.",
  ],
  [
    /connection re(?:fused|set)|ECONN|ENOTFOUND|ETIMEDOUT|could not resolve|unreachable|unavailable|cannot connect|\b50[234]\b/i,
    "something that the agent needs cannot be reached. Start it, or open the network to it.",
  ],
  [
    /command not found|no module named|cannot find (?:module|package)|not installed|no space left|ENOSPC/i,
    "the environment lacks something that the agent needs. Provide it there.",
  ],
  [
    /unknown (?:tool|command)|no such tool|invalid (?:tool|argument|param)|InputValidation/i,
    "the agent's calls do not fit its tools. Make the tool's description and error message say what it expects.",
  ],
];

function harnessFault(failure: Failure | null): Advice | null {
  // A failing test may say anything, "403" included.
  if (!failure || failure.test !== null || /assert|expected/i.test(failure.line)) return null;
  const fault = HARNESS_FAULTS.find(([pattern]) => pattern.test(failure.line));
  return fault ? { layer: "harness", advice: `Mend the harness: ${fault[1]}` } : null;
}

/** For a check that edits do not move. */
export function adviceForFailure(failure: Failure): Advice {
  const advice =
    "Mend the loop: the edits are missing the cause. Give the agent a lead, or limit its attempts at one failure.";
  return harnessFault(failure) ?? { layer: "loop", advice };
}

/** For a call that keeps being refused. */
export function adviceForError(step: Step): Advice {
  const fault = harnessFault(step.failure);
  if (fault) return fault;
  if (step.kind === "edit") {
    return {
      layer: "harness",
      advice:
        "Mend the harness: its edit tool keeps refusing. Have the agent read the file again, or rewrite it whole.",
    };
  }
  return {
    layer: "loop",
    advice: "Mend the loop: the agent is not acting on the error. Tell it what the error means, or limit its retries.",
  };
}
