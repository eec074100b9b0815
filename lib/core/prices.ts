import type { EventOf } from "@/lib/protocol/events";
import type { Price } from "@/lib/protocol/prices";

/** What a call to this model cost at that time, with that many input tokens. Null if the model has no price. */
export type PriceOf = (model: string, at: number, inputTokens: number) => Price | null;

export const NO_PRICES: PriceOf = () => null;

type Counts = Omit<EventOf<"usage">, "type" | "run">;

/** `inputTokens` includes cached tokens. A count that is less than those cannot, so they are added to it. */
export function wholeInput({ inputTokens, cacheReadTokens, cacheWriteTokens }: Counts): number {
  const [input, cached] = [inputTokens ?? 0, (cacheReadTokens ?? 0) + (cacheWriteTokens ?? 0)];
  return input < cached ? input + cached : input;
}

export function estimateUsd(counts: Counts, price: Price): number {
  const { input, output, cacheRead = input, cacheWrite = input, cacheWriteHour = cacheWrite } = price;
  const [read, written] = [counts.cacheReadTokens ?? 0, counts.cacheWriteTokens ?? 0];
  const forAnHour = Math.min(written, counts.cacheWriteHourTokens || 0);
  const cached = read * cacheRead + (written - forAnHour) * cacheWrite + forAnHour * cacheWriteHour;
  return ((wholeInput(counts) - read - written) * input + cached + (counts.outputTokens ?? 0) * output) / 1e6;
}

/** Completes "…, because". */
export function whyUnpriced({ unpricedModels: models }: { unpricedModels: string[] }): string {
  if (models.length === 0) return "tokens are reported without a model";
  if (models.length === 1) return `${models[0]} has no price`;
  return `${new Intl.ListFormat("en").format(models)} have no price`;
}
