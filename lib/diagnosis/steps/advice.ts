import type { Signal } from "../signal";
import type { Step } from "./step";

type Advice = Pick<Signal, "layer" | "advice">;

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
    /unknown (?:tool|command)|no such tool|pars(?:e|ing)|invalid (?:argument|param|input)|\bformat\b/i,
    "the agent's calls do not fit its tools. Make the tool's description and error message say what it expects.",
  ],
];

export function adviceForError(step: Step): Advice {
  const fault = HARNESS_FAULTS.find(([pattern]) => pattern.test(step.failure?.line ?? ""));
  if (fault) return { layer: "harness", advice: `Mend the harness: ${fault[1]}` };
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
