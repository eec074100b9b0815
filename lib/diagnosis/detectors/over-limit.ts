import { formatAmount, type LimitStanding, MEASURE_NAMES, type Measure } from "../limits";
import type { Moment, Signal } from "../signal";

export function overLimit(standing: LimitStanding, since: Moment, evidence: string[]): Signal[] {
  const signal = (measure: Measure, level: Signal["level"]): Signal => {
    const limit = standing.limits[measure] ?? 0;
    const reached = level === "stuck" ? "has reached" : "has used over 80% of";
    return {
      reason: "over_limit",
      cause: `${measure} ${limit}`,
      level,
      summary: `The run ${reached} its ${MEASURE_NAMES[measure]} limit of ${formatAmount(measure, limit)}.`,
      advice: "If its checks are improving, raise the limit. If they are not, more of the same is unlikely to help.",
      layer: "loop",
      evidence,
      since,
    };
  };
  return [
    ...standing.over.map((over) => signal(over, "stuck")),
    ...standing.near.map((near) => signal(near, "warning")),
  ];
}
