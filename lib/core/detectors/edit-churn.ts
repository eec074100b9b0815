import { tail } from "@/lib/text/format";
import { afterChanges, countOf, distinct, oldResults, since } from "../steps/attempt";
import type { StepMemory } from "../steps/memory";
import { ACKNOWLEDGED, linesOf } from "../steps/output-lines";
import { defineDetector, type FindingDraft } from "./detector";
import { CAUSE_PREFIX, code, type StepRule, shownBy, stepRules } from "./step-rules";

/** docs/evaluation.md has the evidence for these counts: run the evaluation after changing one. */
const STUCK = { sameEdits: 4, sameProbes: 5, sameOutputs: 8, oldSnapshots: 4 };

/** A program that the agent runs to see what its change did, as opposed to a check that should stay green. */
const SCRIPT =
  /^(?:i?python[\d.]{0,5}|node|tsx|bun(?! run [\w:-]{1,40}$)|deno|ruby|php|perl|Rscript|julia|java|(?:go|cargo) run)\b/;
/** A program that was just compiled, or a shell script that reproduces a fault. */
const RUN_BY_PATH = /&& \.\/[\w/-]{1,60}(?:\.out)?(?: [\w./<-]{1,60}\.\w{1,4})?$|\brepro\w{0,20}\.sh\b/;
/** One that is there to show a fault. Any other may be run to see that nothing has changed. */
const PROBE = /(?:repro|debug|test|bug|issue|example|demo|try)[\w-]{0,60}\.\w/i;
/** Unlike "Done" or "Finished successfully", which a script prints whatever it found. */
const PASSES = /\b(?:ok|pass(?:ed|es|ing)?|valid|clean|no (?:issues|problems))\b|[✓✔✅]/i;

const TORN = {
  layer: "loop",
  advice: "Mend the loop: the agent is torn between versions. Look for goals or checks that contradict each other.",
  suggestedSteer:
    "You keep making changes that you have made before. Say what is wrong with each version, then find one that avoids those faults, or ask me.",
} as const;

/** One edit is made again and again, so it is being undone or has no effect. */
const sameEdit: StepRule<typeof STUCK> = ({ step, attempt, recent }, stuck) => {
  // Deleting a scratch file or restoring one comes between any two experiments.
  if (!attempt.edited || step.kind !== "edit" || /^(?:rm|git|cp|mv) /.test(step.label)) return null;
  const edits = recent.filter(({ edited, file }) => edited && file === attempt.file);
  // A new version in between makes it a rewrite, not a return to an old one.
  const from = edits.findLastIndex((edit) => edit.seen === 0 && edit.call !== attempt.call);
  const made = edits.slice(Math.max(0, from - 1)).filter(({ call }) => call === attempt.call);
  if (countOf(made) < stuck.sameEdits) return null;
  return {
    ...shownBy(made, attempt, attempt.file ?? attempt.call, { patience: 6 }),
    summary: `The same edit has been made ${made.length} times: ${code(step.label)}.`,
    quote: step.label,
    ...TORN,
  };
};

/** A script that exits 0 gives only its old answers after edit upon edit, and does not say that they are right. */
const sameOutput: StepRule<typeof STUCK> = ({ step, attempt, memory }, stuck) => {
  if (attempt.error || step.silent || step.passedSuite || !attempt.ran) return null;
  const isProbe = PROBE.test(step.action);
  if (!SCRIPT.test(step.action) && !RUN_BY_PATH.test(step.command ?? "")) return null;
  const same = afterChanges(memory.attempts, (other) => other.result === attempt.result);
  const old = oldResults(memory.attempts, attempt);
  const hits = old.length > same.length && old.at(-1) === attempt ? old : same;
  if (hits.length < (isProbe ? stuck.sameProbes : stuck.sameOutputs)) return null;
  // File after file, each edited once, is planned work that the script is there to guard.
  const edits = since(memory.attempts, (other) => other === hits[0]).filter(({ edited }) => edited);
  if (!isProbe && edits.length > 1 && distinct(edits, ({ file }) => file) === edits.length) return null;
  const lines = linesOf(tail(step.output, 400));
  const isGood = lines.filter((line) => ACKNOWLEDGED.test(line)).length * 2 > lines.length;
  if (isGood || lines.slice(-2).some((line) => PASSES.test(line))) return null;
  return {
    ...shownBy(hits, attempt, old.length > 0 ? attempt.action : attempt.result, { endsWith: "call", patience: 15 }),
    summary: `${code(step.label)} has printed nothing new after ${hits.length} changes.`,
    quote: tail(step.output.trim(), 200),
    layer: "loop",
    advice:
      "Mend the loop: the edits have no effect on what the agent runs. Give it a check that fails until the work is right.",
    suggestedSteer: `Your edits have not changed what ${code(step.label)} prints. Confirm that it runs the code that you are editing before you edit again.`,
  };
};

/** Snapshot after snapshot shows the work back in a state that it had before. */
function oldSnapshots({ trees }: StepMemory, stuck: typeof STUCK): FindingDraft[] {
  const isNew = ({ tree }: { tree: string }, at: number) => trees.findIndex((other) => other.tree === tree) === at;
  const returns = trees.slice(trees.findLastIndex(isNew) + 1);
  const [first] = returns;
  if (!first || returns.length < stuck.oldSnapshots) return [];
  return [
    {
      cause: `${CAUSE_PREFIX}snapshots`,
      level: "stuck",
      summary: `The work is being changed back and forth: its last ${returns.length} states are all ones that it had before.`,
      evidence: returns.map(({ ref }) => ref.id),
      since: first.ref,
      yieldsToSteps: true,
      ...TORN,
    },
  ];
}

const fromSteps = stepRules(sameEdit, sameOutput);

export const editChurn = defineDetector({
  reason: "edit_churn",
  label: "Edited back and forth",
  looping: true,
  thresholds: STUCK,
  detect: (input) => [...fromSteps(input), ...oldSnapshots(input.run.steps, input.thresholds)],
});
