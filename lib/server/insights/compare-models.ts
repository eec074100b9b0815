import type { ModelRecord, TaskComparison } from "@/lib/protocol/insights";
import { groupBy } from "@/lib/values/group-by";

/** One finished run of a task, with its descendants. */
export interface Attempt {
  model: string | null;
  verified: boolean;
  verdicts: number;
  rounds: number | null;
  /** Null unless all of it is known. */
  costUsd: number | null;
  estimated: boolean;
  activeMs: number | null;
}

const FEWEST_RUNS = 5;

function median(values: (number | null)[]): number | null {
  const known = values.filter((value) => value !== null).sort((a, b) => a - b);
  const [low, high] = [known[Math.ceil(known.length / 2) - 1], known[Math.floor(known.length / 2)]];
  return low === undefined || high === undefined ? null : (low + high) / 2;
}

function recordOf(attempts: [Attempt, ...Attempt[]]): ModelRecord {
  const judged = attempts.filter(({ verdicts }) => verdicts > 0);
  const verified = judged.filter((attempt) => attempt.verified).length;
  return {
    model: attempts[0].model,
    runs: attempts.length,
    judged: judged.length,
    verified,
    verifiedRate: judged.length > 0 ? verified / judged.length : null,
    medianRounds: median(attempts.map(({ rounds }) => rounds)),
    medianCostUsd: median(attempts.map(({ costUsd }) => costUsd)),
    costIsEstimated: attempts.some(({ costUsd, estimated }) => costUsd !== null && estimated),
    costed: attempts.filter(({ costUsd }) => costUsd !== null).length,
    medianMs: median(attempts.map(({ activeMs }) => activeMs)),
  };
}

/** The 95% Wilson interval of the verified rate. */
function plausibleRates({ verified, judged }: ModelRecord): { low: number; high: number } {
  const z = 1.96;
  const middle = (verified + z ** 2 / 2) / (judged + z ** 2);
  const reach = (z / (judged + z ** 2)) * Math.sqrt((verified * (judged - verified)) / judged + z ** 2 / 4);
  return { low: middle - reach, high: middle + reach };
}

/** Names a leader only when chance does not explain its lead over each model with enough runs. */
export function compareModels(attempts: Attempt[]): Omit<TaskComparison, "project" | "task"> {
  const models = [...groupBy(attempts, ({ model }) => model ?? "").values()]
    .map(recordOf)
    .sort(
      (a, b) => Number(a.model === null) - Number(b.model === null) || (a.model ?? "").localeCompare(b.model ?? ""),
    );
  const named = models.filter(({ model }) => model !== null);
  const enough = named.filter(({ judged }) => judged >= FEWEST_RUNS);
  const unranked = (summary: string) => ({ models, leader: null, summary });
  if (named.length < 2) return unranked("Nothing to compare until two models have done this task.");
  if (enough.length < 2) return unranked(`Too few runs to rank: two models need ${FEWEST_RUNS} with a verdict each.`);
  const leader = enough.find((one) =>
    enough.every((other) => other === one || plausibleRates(one).low > plausibleRates(other).high),
  );
  if (!leader) return unranked("No clear leader: the difference could be chance.");
  const among = enough.length < named.length ? `, of the models with ${FEWEST_RUNS} runs or more` : "";
  return {
    models: [leader, ...models.filter((other) => other !== leader)],
    leader: leader.model,
    summary: `\`${leader.model}\` ends verified most often${among}.`,
  };
}
