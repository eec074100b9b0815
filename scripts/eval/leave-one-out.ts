import { newStepMemory, observeStep, stepSignals } from "@/lib/diagnosis/steps/memory";
import { readStep } from "@/lib/diagnosis/steps/read-step";
import type { Step } from "@/lib/diagnosis/steps/step";
import { THRESHOLDS, type Thresholds } from "@/lib/diagnosis/steps/thresholds";
import { okOf, type Run } from "./corpus";
import { firstAlarm, isQuietEnough, type Judged, score } from "./score";

/** The thresholds that decide most runs. The cautious value comes first, and so wins a tie. */
const CHOICES: [keyof Thresholds, number[]][] = [
  ["errors", [6, 5, 4]],
  ["refusedEditsInARow", [5, 4, 3]],
  ["attempts", [6, 5, 4]],
  ["blindAttempts", [4, 3]],
  ["relapsingAttempts", [8, 6]],
];

const candidates = (): Thresholds[] =>
  CHOICES.reduce(
    (all, [name, values]) => all.flatMap((each) => values.map((value) => ({ ...each, [name]: value }))),
    [THRESHOLDS],
  );

const stepsOf = (run: Run): Step[] =>
  run.steps.map((step, index) =>
    readStep({
      moment: { id: `e${index}`, at: index * 5000, costUsd: null },
      tool: step.tool,
      input: step.input ?? undefined,
      output: step.output ?? undefined,
      ok: okOf(step),
      exitCode: undefined,
      durationMs: undefined,
    }),
  );

function alarms(steps: Step[], thresholds: Thresholds): boolean[] {
  const memory = newStepMemory();
  return steps.map((step) => {
    observeStep(memory, step, thresholds);
    return stepSignals(memory).some(({ level }) => level === "stuck");
  });
}

/** The most stuck runs caught within the limits on false alarms, then the fewest false alarms. */
function merit(judged: Judged[]): number {
  const total = score(judged);
  const caught = isQuietEnough(total) ? total.stuck.flagged : 0;
  return caught - (total.healthy.flagged + total.progressing.flagged) / (judged.length + 1);
}

/** Scores each source with thresholds chosen on the other sources alone. It uses the step rules, not the whole fold. */
export function leaveOneOut(runs: Run[]): { source: string; chosen: string; judged: Judged[] }[] {
  const read = runs.map((run) => ({ run, steps: stepsOf(run) }));
  const trials = candidates().map((thresholds) => ({
    chosen: CHOICES.map(([name]) => `${name} ${thresholds[name]}`).join(", "),
    judged: read.map(({ run, steps }) => ({ run, alarmAt: firstAlarm(run, alarms(steps, thresholds)) })),
  }));
  return [...new Set(runs.map((run) => run.source))].map((source) => {
    const best = trials
      .map((trial) => ({ ...trial, merit: merit(trial.judged.filter(({ run }) => run.source !== source)) }))
      .reduce((leader, trial) => (trial.merit > leader.merit ? trial : leader));
    return { source, chosen: best.chosen, judged: best.judged.filter(({ run }) => run.source === source) };
  });
}
