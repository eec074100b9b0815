import { asObject } from "@/lib/values/json";
import type { Tokens } from "../shared/transcripts/tokens";
import { amount, text } from "../shared/values";

/** The running totals that OpenHands keeps for a model. */
export function totalsOf(value: unknown): Tokens {
  const metrics = asObject(value);
  const usage = asObject(metrics.accumulated_token_usage);
  return {
    inputTokens: amount(usage.prompt_tokens),
    outputTokens: amount(usage.completion_tokens),
    cacheReadTokens: amount(usage.cache_read_tokens),
    cacheWriteTokens: amount(usage.cache_write_tokens),
    // It writes 0 for a model whose price it does not know.
    costUsd: amount(metrics.accumulated_cost) || undefined,
  };
}

/** It writes -1 for a command that is still running, or never ran. */
export const exitCodeOf = (fields: Record<string, unknown>) =>
  amount(fields.exit_code ?? asObject(fields.metadata).exit_code);

export const isStillRunning = (fields: Record<string, unknown>) =>
  exitCodeOf(fields) === undefined &&
  /^\s*\[The command (?:has no new output|timed out)/.test(text(asObject(fields.metadata).suffix) ?? "");
