import type { Insights, InsightsQuery } from "@/lib/protocol/insights";
import type { Context } from "@/lib/server/context/context";
import { keepSlowReads } from "@/lib/server/context/keep-slow-reads";
import { readInsights } from "./read";

const kept = keepSlowReads<Insights | null>("insights", { slowMs: 300, restFactor: 20 });

export const readInsightsCached = (ctx: Context, query: InsightsQuery) =>
  kept(ctx, [query.project, query.days, query.timeZone], () => readInsights(ctx, query));
