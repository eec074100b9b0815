import type { LimitStanding, Spent } from "@/lib/core/limits";
import { formatAmount, MEASURE_NAMES } from "@/lib/core/limits";
import type { RunLimits } from "@/lib/protocol/events";
import type { HoldRequest } from "@/lib/server/requests/holds";

const RAISE_BY = 1.5;

export const raisedFrom = (amount: number) => Number((amount * RAISE_BY).toPrecision(2));

export interface Question extends HoldRequest {
  raise: RunLimits | null;
}

export function limitQuestion({ limits, over }: LimitStanding, spent: Spent, estimated: boolean): Question {
  const raise: RunLimits = {};
  const changes = over.map((measure) => {
    const [limit, used] = [limits[measure] ?? 0, spent[measure] ?? 0];
    // From what was spent, if that is more: one large call can overshoot a limit by far.
    const from = Math.max(limit, measure === "iterations" ? used - 1 : used);
    const to = measure === "iterations" ? Math.ceil(from * RAISE_BY) : raisedFrom(from);
    raise[measure] = to;
    return { name: MEASURE_NAMES[measure], limit: formatAmount(measure, limit), to: formatAmount(measure, to) };
  });
  const reached = changes.map(({ name, limit }) => `its ${name} limit of ${limit}`).join(" and ");
  const how = estimated && over.includes("costUsd") ? ", by an estimate from its tokens" : "";
  return {
    kind: "limit",
    title: `Raise the ${changes.map(({ name, to }) => `${name} limit to ${to}`).join(" and the ")}, and go on?`,
    context: `The run has reached ${reached}${how}, and was told to pause. Approving raises it. Rejecting stops the run.`,
    raise,
  };
}

export const stuckQuestion = (summary: string): Question => ({
  kind: "stuck",
  title: "Let this stuck run go on?",
  context: `${summary}\n\nIt was told to pause. Approving lets it go on, and your note reaches the agent. Rejecting stops the run.`,
  raise: null,
});
