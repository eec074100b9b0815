import { formatAmount, MEASURE_NAMES, type Measure } from "../limits";
import type { EventRef } from "../log";
import { defineDetector, type FindingDraft } from "./detector";

/** When the run's standing against its limits last changed, and its latest event then. */
interface LimitChange {
  since: EventRef;
  evidence: string[];
}

/** The run is near one of its limits, or has reached it. */
export const overLimit = defineDetector({
  reason: "over_limit",
  label: "Near or over a limit",
  looping: false,
  opensRequest: true,
  remember(change: LimitChange | undefined, { entry, ref }, { lastEvent }) {
    if (entry.origin !== "server" || entry.body.type !== "limit") return change;
    return { since: ref, evidence: lastEvent ? [lastEvent.id] : [] };
  },
  detect({ run: { limits: standing }, memory: change }) {
    if (!standing || !change) return [];
    const finding = (measure: Measure, level: FindingDraft["level"]): FindingDraft => {
      const limit = standing.limits[measure] ?? 0;
      const reached = level === "stuck" ? "has reached" : "has used over 80% of";
      return {
        cause: `${measure} ${limit}`,
        level,
        summary: `The run ${reached} its ${MEASURE_NAMES[measure]} limit of ${formatAmount(measure, limit)}.`,
        advice: "If its checks are improving, raise the limit. If they are not, more of the same is unlikely to help.",
        layer: "loop",
        ...change,
      };
    };
    return [
      ...standing.over.map((over) => finding(over, "stuck")),
      ...standing.near.map((near) => finding(near, "warning")),
    ];
  },
});
