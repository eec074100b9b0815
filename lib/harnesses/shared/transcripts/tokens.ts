import { asObject } from "@/lib/values/json";
import { amount } from "../values";

export type Tokens = { [field in (typeof FIELDS)[number]]?: number };
const FIELDS = ["inputTokens", "outputTokens", "cacheReadTokens", "cacheWriteTokens", "costUsd"] as const;

export const anyUsed = (tokens: Tokens) => FIELDS.some((field) => tokens[field]);
export const signature = (tokens: Tokens) => FIELDS.map((field) => tokens[field]).join();

/** The `usage` of OpenAI's two APIs, as LiteLLM and OpenRouter extend it. Its input includes cached tokens. */
export function openAiTokens(value: unknown): Tokens {
  const usage = asObject(value);
  const details = asObject(usage.prompt_tokens_details ?? usage.input_tokens_details);
  return {
    inputTokens: amount(usage.prompt_tokens ?? usage.input_tokens),
    outputTokens: amount(usage.completion_tokens ?? usage.output_tokens),
    cacheReadTokens: amount(details.cached_tokens ?? usage.cache_read_input_tokens),
    cacheWriteTokens: amount(usage.cache_creation_input_tokens),
    costUsd: amount(usage.cost),
  };
}

/** For files that give running totals, beside each call's own figures or instead of them. */
export class Tally {
  readonly counted: Tokens = {};

  add(tokens: Tokens): Tokens {
    for (const field of FIELDS) this.counted[field] = (this.counted[field] ?? 0) + (tokens[field] ?? 0);
    return tokens;
  }

  /** Counts, and gives, the part of a running total that was not counted yet. */
  reach(total: Tokens): Tokens {
    const rest: Tokens = {};
    for (const field of FIELDS) {
      const value = total[field];
      if (value !== undefined) rest[field] = Math.max(0, Number((value - (this.counted[field] ?? 0)).toFixed(10)));
    }
    return this.add(rest);
  }
}
