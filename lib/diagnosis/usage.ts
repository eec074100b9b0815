import { type EventOf, SOURCES, type Source } from "@/lib/protocol/events";
import type { Usage } from "@/lib/protocol/runs";

const FIELDS = ["inputTokens", "outputTokens", "cacheReadTokens", "cacheWriteTokens", "costUsd"] as const;
const UNREPORTED: Usage = {
  inputTokens: null,
  outputTokens: null,
  cacheReadTokens: null,
  cacheWriteTokens: null,
  costUsd: null,
};

type BySource<T> = Partial<Record<Source, T>>;

/** One run may be reported live, traced and imported. Counting only the best source counts each thing once. */
export function bestSource(reported: BySource<unknown>): Source | undefined {
  return SOURCES.find((source) => reported[source] !== undefined);
}

export function addUsage(totals: BySource<Usage>, event: EventOf<"usage">): void {
  const source = event.source ?? "live";
  for (const field of FIELDS) {
    const amount = event[field];
    if (amount === undefined) continue;
    const total = totals[source] ?? { ...UNREPORTED };
    const sum = (total[field] ?? 0) + amount;
    total[field] = field === "costUsd" ? Number(sum.toFixed(10)) : sum;
    totals[source] = total;
  }
}

export function usageOf(totals: BySource<Usage>): Usage {
  return totals[bestSource(totals) ?? "live"] ?? UNREPORTED;
}
