import { code, type Detector } from "../steps/trouble";

export const sameFailure: Detector = ({ step, trace, outcome }) => {
  const { failure } = step;
  if (!failure || !outcome || outcome.attempts < 3) return null;
  const stuck = outcome.attempts >= 5 || outcome.blindAttempts >= 3;
  return {
    signal: {
      reason: "same_failure",
      cause: outcome.key,
      level: stuck ? "stuck" : "warning",
      summary: `${code(step.label)} ${failure.line}`,
      layer: "loop",
      advice: "",
      evidence: outcome.evidence,
      since: outcome.since,
    },
    marks: [outcome.key],
    cures: [trace.action],
    fadesAfter: 25,
  };
};
