// The price table that comes with @pydantic/genai-prices. Its updater is never called, so nothing is fetched.

import { calcPrice, type ModelPrice, type PriceCalculation } from "@pydantic/genai-prices";
import type { PriceOf } from "@/lib/core/prices";
import { namesOf, plainName } from "./names";

/** The table's prices change on a date, or at a full or half hour of the day. */
const SLOT_MS = 1_800_000;
const KEPT_LOOKUPS = 2000;
/** More input than this is the sum of several calls, and says nothing of the size of their context. */
const LARGEST_CONTEXT = 1_100_000;
/** These serve a model on the user's own machine, where its maker's price does not apply. */
const LOCAL = /^(?:ollama|ollama_chat|lmstudio|lm_studio|llama\.cpp|hosted_vllm|local)[/:]/;
/** Ollama's way to name a model, as in `deepseek-r1:8b`. */
const LOCAL_TAG = /^[^/:]+:(?:latest$|[\d.]+b\b)/;

const lookups = new Map<string, PriceCalculation | null>();

function lookUp(model: string, timestamp: Date): PriceCalculation | null {
  const name = plainName(model);
  if (LOCAL.test(name) || LOCAL_TAG.test(name)) return null;
  const slash = name.indexOf("/");
  const providerId = slash > 0 ? name.slice(0, slash) : /^(?:[a-z-]+\.)?[a-z]+\.[a-z]/.test(name) ? "aws" : undefined;
  const atProvider = providerId && calcPrice({}, name.slice(slash + 1), { providerId, timestamp });
  return namesOf(name).reduce((found, one) => found ?? calcPrice({}, one, { timestamp }), atProvider || null);
}

/** A tier prices all of a call's tokens, and goes by the size of its input. */
function rateAt(rate: ModelPrice[string], context: number): number | undefined {
  if (typeof rate !== "object") return rate;
  return rate.tiers.findLast(({ start }) => context > start)?.price ?? rate.base;
}

export const tablePrice: PriceOf = (model, at, inputTokens) => {
  const key = `${Math.floor(at / SLOT_MS)} ${model}`;
  if (!lookups.has(key)) {
    if (lookups.size >= KEPT_LOOKUPS) lookups.clear();
    lookups.set(key, lookUp(model, new Date(at)));
  }
  const found = lookups.get(key);
  if (!found) return null;
  const isOneCall = inputTokens <= Math.max(LARGEST_CONTEXT, found.model.context_window ?? 0);
  const rate = (name: string) => rateAt(found.model_price[`${name}_mtok`], isOneCall ? inputTokens : 0);
  const input = rate("input");
  if (input === undefined) return null;
  return {
    input,
    output: rate("output") ?? 0,
    cacheRead: rate("cache_read"),
    cacheWrite: rate("cache_write"),
    cacheWriteHour: rate("cache_write_1h"),
  };
};
