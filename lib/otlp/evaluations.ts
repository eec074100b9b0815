import type { CheckResult } from "@/lib/protocol/events";
import { fitName } from "./names";
import type { UnstampedEvent } from "./trace-event";
import type { Evaluation } from "./vocabularies/vocabulary";

const GOOD = /^(pass(ed)?|ok|success(ful)?|good|correct|relevant|factual|faithful|grounded|valid|safe|non_?toxic)$/;
const BAD =
  /^(fail(ed|ure)?|error|bad|wrong|(in|not_)(correct|valid)|(ir|not_)relevant|unrelated|hallucinated|un(faithful|grounded|safe)|toxic)$/;
/** For these, "yes" and a high score are bad news. */
const MEASURES_HARM = /hallucinat|toxic|bias|harm(?!less)|unsafe|violat|leak|pii|inject|jailbreak|refus|error/i;

/** Undefined when the label does not say. A score alone never does, since its scale and pass mark are unknown. */
function passes({ name, label = "", error }: Evaluation): boolean | undefined {
  if (error) return false;
  const word = label.trim().toLowerCase().replace(/[ -]/g, "_");
  if (GOOD.test(word)) return true;
  if (BAD.test(word)) return false;
  return /^(true|yes|false|no)$/.test(word) ? /^[ty]/.test(word) !== MEASURES_HARM.test(name) : undefined;
}

function checkOf(evaluation: Evaluation): CheckResult[] {
  const { name, label, score, explanation, error } = evaluation;
  const ok = passes(evaluation);
  const result = error ? `The evaluation failed: ${error}` : `${label}${score === undefined ? "" : ` (${score})`}`;
  return ok === undefined ? [] : [{ name: fitName(name), ok, output: explanation ?? result }];
}

/** A span's evaluations: those of one moment are one verdict, and a score with no clear label is a metric. */
export function evaluationEvents(evaluations: Evaluation[], end: number): UnstampedEvent[] {
  const verdicts = new Map<number, UnstampedEvent & { type: "verdict"; checks: CheckResult[] }>();
  const metrics: UnstampedEvent[] = [];
  for (const [index, evaluation] of evaluations.entries()) {
    const { name, score, at = end, judge = "evaluation" } = evaluation;
    const id = `evaluation-${index}`;
    const [check] = checkOf(evaluation);
    if (check) {
      const verdict = verdicts.get(at) ?? { type: "verdict", id, at, ok: true, judge: fitName(judge), checks: [] };
      verdict.checks.push(check);
      verdict.ok &&= check.ok === true;
      verdicts.set(at, verdict);
    } else if (score !== undefined) {
      const better = MEASURES_HARM.test(name) ? "lower" : "higher";
      metrics.push({ type: "metric", id, at, name: fitName(name), value: score, better });
    }
  }
  return [...metrics, ...verdicts.values()];
}
