import { tail } from "@/lib/protocol/text";
import { distinct, since } from "../steps/history";
import { ACKNOWLEDGED, GOOD_NEWS } from "../steps/output-lines";
import { code, type Detector, traced } from "../steps/trouble";

const WARNING = { redoneEdits: 3, attempts: 4, untestedEdits: 12 };

/** A script that the agent runs to see what its change did, as opposed to a check that should stay green. */
const PROBE = /^\S{1,40} \S{0,200}(?:repro|debug|test|bug|issue|example|demo)[\w-]{0,60}\.\w{1,4}\b/i;
/** Any other script may be one too, if all the edits go to one file and there are many more of them. */
const SCRIPT = /^(?:python[\d.]{0,5}|node|tsx|ruby|php|perl|Rscript|julia) \S{1,200}\.\w{1,4}\b/;
const MORE_FOR_A_SCRIPT = 3;
/** A script often ends with "Done" whatever it found. */
const BAD_NEWS =
  /(?<!\bno )\b(?:mismatch|incorrect|still (?:present|exists|broken)|(?:bug|issue) (?:is )?(?:reproduced|confirmed))\b|[✗❌]/i;

/** An edit can be made again only if it was undone in between. */
const backAndForth: Detector = ({ step, trace, recent, thresholds }) => {
  if (!step.edited || step.kind !== "edit" || step.path === null || step.opaque) return null;
  const edits = recent.filter((other) => other.edited && other.file === trace.file);
  // A new version in between makes it a rewrite, not a return to an old one.
  const churn = since(edits, (edit) => edit.times === 1);
  const returns = churn.filter((edit, index) => edit.call === trace.call && churn[index - 1]?.call !== trace.call);
  const made = returns.length + 1;
  if (made < WARNING.redoneEdits) return null;
  const file = code(step.path);

  return {
    signal: {
      reason: "edit_churn",
      cause: `undone ${trace.file}`,
      level: made >= thresholds.redoneEdits ? "stuck" : "warning",
      summary: `${file} is being changed back and forth: the same edit has been made ${made} times.`,
      quote: step.label,
      layer: "loop",
      advice:
        "Mend the loop: the agent is torn between two versions. Look for goals or checks that contradict each other.",
      suggestedSteer: `You keep undoing and redoing a change to ${file}. Say what is wrong with each version, then find one that avoids both faults, or ask me.`,
      ...traced(churn, trace),
    },
    marks: [...new Set(churn.map((edit) => edit.pair))],
    cures: [],
    fadesAfter: 6,
  };
};

/** A wrong answer need not be an error: a script can print it and exit 0. */
const noEffect: Detector = ({ step, outcome, recent, thresholds }) => {
  if (!outcome || step.failure || step.silent || outcome.attempts < WARNING.attempts) return null;
  const said = tail(step.output, 400);
  const edits = recent.filter((other) => other.edited).slice(-WARNING.attempts);
  const isProbe = PROBE.test(step.action);
  if (!isProbe && !(SCRIPT.test(step.action) && distinct(edits, (edit) => edit.file) === 1)) return null;
  if ((isProbe ? GOOD_NEWS : ACKNOWLEDGED).test(said) && !BAD_NEWS.test(said)) return null;
  const attempts = outcome.attempts - (isProbe ? 0 : MORE_FOR_A_SCRIPT);
  if (attempts < WARNING.attempts) return null;
  return {
    signal: {
      reason: "edit_churn",
      cause: outcome.key,
      level: attempts >= thresholds.attempts ? "stuck" : "warning",
      summary: `${code(step.label)} still prints the same after ${outcome.edits} edits.`,
      quote: tail(step.output.trim(), 200),
      layer: "loop",
      advice:
        "Mend the loop: the edits have no effect on what the agent runs. Give it a check that fails until the work is right.",
      suggestedSteer: `Your edits have not changed what ${code(step.label)} prints. Confirm that it runs the code that you are editing before you edit again.`,
      evidence: outcome.evidence,
      since: outcome.since,
    },
    marks: [outcome.key],
    cures: [],
    fadesAfter: 15,
  };
};

const untested: Detector = ({ step, trace, recent }) => {
  if (!step.edited || step.path === null || /\.(?:md|mdx|txt|rst|tex)$/.test(step.path)) return null;
  const sinceRun = since(recent, (other) => other.kind === "run");
  const edits = sinceRun.filter((other) => other.edited && other.file === trace.file);
  if (edits.length < WARNING.untestedEdits) return null;
  const file = code(step.path);
  return {
    signal: {
      reason: "edit_churn",
      cause: `untested ${trace.file}`,
      level: "warning",
      summary: `${file} has been edited ${edits.length} times with nothing run in between.`,
      quote: step.label,
      layer: "harness",
      advice: "Mend the harness: give the agent a quick check to run after its edits.",
      suggestedSteer: `Run the checks before you edit ${file} again.`,
      ...traced(edits, trace),
    },
    marks: [],
    cures: ["run"],
    fadesAfter: 4,
  };
};

export const editChurn: Detector = (scene) => backAndForth(scene) ?? noEffect(scene) ?? untested(scene);
