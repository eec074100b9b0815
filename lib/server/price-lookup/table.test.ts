import { expect, test } from "vitest";
import { tablePrice } from "./table";

const AT = Date.UTC(2026, 11, 1);

test.each([
  ["claude-sonnet-4-5-20250929", 1000, 3],
  ["claude-sonnet-4-5[1m]", 200_000, 3],
  ["claude-sonnet-4-5[1m]", 200_001, 6],
  // A sum of many calls.
  ["claude-sonnet-4-5", 30_000_000, 3],
  ["anthropic/claude-sonnet-4.5", 1000, 3],
  ["openrouter/anthropic/claude-sonnet-4.5", 1000, 3],
  ["claude-sonnet-4-5@20250929", 1000, 3],
  ["global.anthropic.claude-sonnet-4-5-20250929-v1:0", 1000, 3],
  ["models/gemini-2.5-pro", 1000, 1.25],
  ["my-gateway/GPT-5.3-codex", 1000, 1.75],
  ["claude-opus-9", 1000, undefined],
  ["ollama/deepseek-chat", 1000, undefined],
  ["deepseek-r1:8b", 1000, undefined],
  ["constructor", 1000, undefined],
  ["/", 1000, undefined],
])("%s with %d tokens of input costs %s a million", (model, inputTokens, usd) => {
  expect(tablePrice(model, AT, inputTokens)?.input).toBe(usd);
});
