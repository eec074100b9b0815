import { asObject, type JsonObject } from "@/lib/values/json";
import type { Tokens } from "../shared/transcripts/tokens";
import { amount, sum } from "../shared/values";

/** What a message, or one step of it, has used. */
export function tokensOf(record: JsonObject): Tokens {
  const tokens = asObject(record.tokens);
  const cache = asObject(tokens.cache);
  return {
    inputTokens: sum(tokens.input, cache.read, cache.write),
    outputTokens: sum(tokens.output, tokens.reasoning),
    cacheReadTokens: amount(cache.read),
    cacheWriteTokens: amount(cache.write),
    // OpenCode says 0 for a model whose price it does not know.
    costUsd: amount(record.cost) || undefined,
  };
}
