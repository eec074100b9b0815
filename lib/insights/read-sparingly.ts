import type { Insights, InsightsQuery } from "@/lib/protocol/insights";
import { readInsights } from "./read";

const CHEAP_MS = 300;
const REST_FACTOR = 20;

const kept = new Map<string, { until: number; insights: Promise<Insights | null> }>();

/** The screen reads again on every change. A read that was slow is kept a while, so an open tab cannot hog the server. */
export async function readInsightsSparingly(query: InsightsQuery): Promise<Insights | null> {
  const startedAt = performance.now();
  for (const [key, { until }] of kept) if (until <= startedAt) kept.delete(key);
  const key = JSON.stringify([query.project, query.days]);
  const found = kept.get(key);
  if (found) return found.insights;
  const entry = { until: Infinity, insights: readInsights(query) };
  kept.set(key, entry);
  const failed = await entry.insights.then(
    () => false,
    () => true,
  );
  const tookMs = performance.now() - startedAt;
  entry.until = failed || tookMs < CHEAP_MS ? 0 : performance.now() + tookMs * REST_FACTOR;
  return entry.insights;
}
