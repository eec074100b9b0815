import { clip } from "@/lib/text/format";
import type { Hold } from "../state/findings";
import type { Attempt } from "../steps/attempt";
import { recentOf, type StepMemory } from "../steps/memory";
import type { Step } from "../steps/step";
import type { DetectorInput, FindingDraft } from "./detector";

/** What a rule looks at. `attempt` is the last of `recent` and of `memory.attempts`. */
export interface Latest {
  step: Step;
  attempt: Attempt;
  recent: Attempt[];
  memory: StepMemory;
}

export type StepRule<Thresholds> = (latest: Latest, thresholds: Thresholds) => FindingDraft | null;

/** A `detect` that tries each rule on the latest attempt, and finds nothing after any other entry. */
export const stepRules =
  <Thresholds>(...rules: StepRule<Thresholds>[]) =>
  ({ latestStep, thresholds }: DetectorInput<unknown, Thresholds>): FindingDraft[] => {
    if (!latestStep?.attempt || latestStep.attempt.excused) return [];
    const { step, attempt, memory } = latestStep;
    const latest = { step, attempt, memory, recent: recentOf(memory) };
    return rules.map((rule) => rule(latest, thresholds)).filter((found) => found !== null);
  };

/** Tells these causes from those of release 0.1.0, whose rules took other digests. */
export const CAUSE_PREFIX = "attempt ";

/** A `stuck` finding that these attempts show. `key` stays the same while the problem does. */
export function shownBy(attempts: Attempt[], latest: Attempt, key: string, hold: Hold) {
  const evidence = attempts.map(({ ref }) => ref.id).slice(-12);
  return { cause: CAUSE_PREFIX + key, level: "stuck" as const, evidence, since: (attempts[0] ?? latest).ref, hold };
}

/** Agent text as inline code. A backtick inside would end the span. */
export const code = (text: string): string => `\`${clip(text, 200).replaceAll("`", "'")}\``;
