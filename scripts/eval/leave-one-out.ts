import { DETECTORS } from "@/lib/core/detectors/all";
import { detectFindings } from "@/lib/core/fold/detect";
import { newRunState } from "@/lib/core/state/run-state";
import { newStepMemory, observeStep, type StepContext } from "@/lib/core/steps/memory";
import { readStep } from "@/lib/core/steps/read-step";
import { okOf, type Run } from "./corpus";
import { firstAlarm, isQuietEnough, type Judged, score } from "./score";

/** Values by name. Each replaces the threshold of that name in every detector that has one. */
type Thresholds = Record<string, number>;

/** The thresholds that decide most runs. The cautious value comes first, and so wins a tie. */
const CHOICES: [string, number[]][] = [
  ["errors", [6, 5]],
  ["blindErrors", [5, 4]],
  ["attempts", [6, 5]],
  ["blindAttempts", [4, 3]],
  ["stale", [12, 10, 8]],
];

const candidates = (): Thresholds[] =>
  CHOICES.reduce<Thresholds[]>(
    (all, [name, values]) => all.flatMap((each) => values.map((value) => ({ ...each, [name]: value }))),
    [{}],
  );

/** Each step with the memory as it then stood, which does not depend on the thresholds. */
function stepsOf(run: Run): StepContext[] {
  const memory = newStepMemory();
  return run.steps.map((step, index) => {
    const read = readStep({
      ref: { id: `e${index}`, at: index * 5000, costUsd: null },
      tool: step.tool,
      input: step.input ?? undefined,
      output: step.output ?? undefined,
      ok: okOf(step),
      exitCode: undefined,
      durationMs: undefined,
    });
    return { ...observeStep(memory, read), memory: { ...memory, attempts: [...memory.attempts] } };
  });
}

function alarms(steps: StepContext[], thresholds: Thresholds): boolean[] {
  const detectors = DETECTORS.filter(({ looping }) => looping).map((detector) => ({
    ...detector,
    thresholds: { ...detector.thresholds, ...thresholds },
  }));
  const run = newRunState();
  return steps.map((step) => detectFindings(run, step, detectors).some(({ level }) => level === "stuck"));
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
