import fc from "fast-check";
import { expect, test } from "vitest";
import { recordsOf } from "./decode/document";
import { readSpan } from "./decode/span";
import { agent, chat, newTraceId, tokens, tool, tracesOf } from "./examples";
import { interpretSpan } from "./interpret-span";
import { newTraceMemory } from "./trace-memory";
import { translateSpans } from "./translate-spans";

const trace = newTraceId();
const sameResponse = { ...tokens(1000), "gen_ai.response.id": "response-1" };
const tree = [
  agent(tokens(1111)),
  { id: 2, parent: 1 },
  ...[chat(3, 2, tokens(1)), chat(4, 3, tokens(1)), tool(5, 3)],
  { ...agent(tokens(10)), id: 6, parent: 5 },
  chat(7, 6, tokens(10)),
  ...[chat(8, 2, tokens(100)), chat(9, 8, tokens(0))],
  ...[chat(10, 1, sameResponse), chat(11, 10, sameResponse), chat(12, 1, sameResponse)],
];
const spans = recordsOf(tracesOf(trace, tree), "traces").flatMap(({ raw, origin }) => {
  const span = readSpan(raw, origin);
  return "trace" in span ? [interpretSpan(span)] : [];
});

test("each token counts once, however the spans are ordered, batched and repeated", () => {
  const shuffled = fc.shuffledSubarray([...spans, ...spans], { minLength: 2 * spans.length });
  const holds = fc.property(shuffled, fc.integer({ min: 1, max: 6 }), (order, size) => {
    const memory = newTraceMemory(trace);
    const stored = new Map();
    for (let from = 0; from < order.length; from += size) {
      for (const event of translateSpans(memory, order.slice(from, from + size)).events) {
        if (event.type === "usage" && !stored.has(event.id)) stored.set(event.id, event);
      }
    }
    const inOrder = [...stored.values()].sort((a, b) => a.at - b.at || (a.seq ?? 0) - (b.seq ?? 0));
    const lastOfEach = new Map(inOrder.map((event) => [event.call, event.inputTokens ?? 0]));
    expect([...lastOfEach.values()].reduce((sum, count) => sum + count)).toBe(1111);
  });
  fc.assert(holds, { seed: 6, numRuns: 500 });
});
