import fc from "fast-check";
import protobuf from "protobufjs";
import { expect, test } from "vitest";
import { readLogRecord } from "@/lib/otlp/decode/log-record";
import { readSpan } from "@/lib/otlp/decode/span";
import { agent, chat, newTraceId, tokens, tool, tracesOf } from "@/lib/otlp/examples";
import { interpretSpan } from "@/lib/otlp/interpret-span";
import { newTraceMemory } from "@/lib/otlp/trace-memory";
import { translateTraces } from "@/lib/otlp/translate";
import { translateSpans } from "@/lib/otlp/translate-spans";
import { knownEvent } from "@/lib/protocol/events";
import { isHttpError } from "@/lib/server/platform/problem";
import { decodeBody } from "./otlp/decode-body";
import { readEvent } from "./read-event";
import { parseItem, splitBody } from "./split-body";

const RUNS = { seed: 8, numRuns: 500 };
const NOW = Date.UTC(2026, 5, 1);
const awkward = fc.string({ unit: fc.constantFrom(...'"\\[]{},:\n\0 a', "\ud800", "\uFEFF", "__proto__") });
const anything = fc.oneof(fc.jsonValue({ maxDepth: 3 }), awkward, fc.integer(), fc.constant("x".repeat(300)));
const UNSTORABLE = /(?<!\\)(\\\\)*\\u(0000|d[89a-f])/;

test("an array, indented or not, and JSON Lines split into exactly their events", () => {
  const holds = fc.property(fc.array(fc.dictionary(awkward, anything)), (values) => {
    const lines = values.map((value) => JSON.stringify(value));
    for (const body of [JSON.stringify(values), JSON.stringify(values, null, 2), lines.join("\r\n")]) {
      expect(splitBody(body).items.map(parseItem)).toEqual(lines.map((line) => ({ value: JSON.parse(line) })));
    }
  });
  fc.assert(holds, RUNS);
});

test("any text and any fields give events that can be stored, or a reason", () => {
  const types = knownEvent.options.map(({ shape }) => shape.type.value);
  const fields = fc.constantFrom("__proto__", ...knownEvent.options.flatMap(({ shape }) => Object.keys(shape)));
  const event = fc
    .tuple(fc.constantFrom(...types), fc.dictionary(fields, anything, { maxKeys: 4 }))
    .map(([type, more]) => JSON.stringify({ run: "r", type, ...more }));
  const holds = fc.property(fc.oneof(event, awkward), (body) => {
    for (const item of splitBody(body).items.map(parseItem)) {
      const reading = "error" in item ? item : readEvent(item.value, NOW, 0);
      if ("error" in reading) expect(reading.error).toMatch(/\.$/);
      else expect(JSON.stringify(reading.draft)).not.toMatch(UNSTORABLE);
    }
  });
  fc.assert(holds, { ...RUNS, numRuns: 2000 });
});

const KEYS = [
  ...["operation.name", "conversation.id", "agent.name", "tool.name", "tool.call.id", "tool.call.arguments"],
  ...["input.messages", "output.messages", "usage.input_tokens", "response.id", "request.model", "prompt.0.role"],
]
  .map((key) => `gen_ai.${key}`)
  .concat("loopwatch.run", "openinference.span.kind", "metadata", "input.value", "evaluations.0.evaluation.label")
  .concat("ai.operationId", "ai.prompt", "traceloop.span.kind", "gcp.vertex.agent.llm_request", "adk.node.status");

test("whatever spans hold, and whoever their parents are, ingest accepts their events", () => {
  const value = fc.oneof(anything, fc.json({ maxDepth: 3 }), fc.constantFrom("chat", "execute_tool", "AGENT", "pass"));
  const span = fc.record({
    id: fc.integer({ min: 1, max: 5 }),
    parent: fc.nat(5),
    name: fc.oneof(awkward, fc.constantFrom("call_llm", "execute_tool ", "ai.toolCall", "executor.process")),
    attributes: fc.dictionary(fc.constantFrom(...KEYS), value, { maxKeys: 8 }),
  });
  const holds = fc.property(fc.array(span, { maxLength: 6 }), (spans) => {
    const { events } = translateTraces(tracesOf(newTraceId(), spans));
    expect(events.map((event) => readEvent(event, NOW, 0)).filter((reading) => "error" in reading)).toEqual([]);
  });
  fc.assert(holds, RUNS);
});

const field = (number: number, ...parts: Uint8Array[]) =>
  protobuf.Writer.create()
    .uint32((number << 3) | 2)
    .bytes(Buffer.concat(parts))
    .finish();
const attribute = (number: number, key: string, text: Buffer) =>
  field(number, field(1, Buffer.from(key)), field(2, field(1, text)));
const binary = (...record: Uint8Array[]) => Buffer.from(field(1, field(2, field(2, ...record))));
const IDS = [field(1, Buffer.alloc(16, 1)), field(2, Buffer.alloc(8, 2)), Buffer.from("4100000000fa518618", "hex")];
const BAD_UTF8 = Buffer.from([0x61, 0xff]);

function eventsIn(bytes: Buffer, format: Parameters<typeof decodeBody>[1]) {
  return decodeBody(bytes, format, () => {}).flatMap(({ raw, origin }) => {
    const span = format.signal === "logs" ? readLogRecord(raw, origin, NOW) : readSpan(raw, origin);
    return "trace" in span ? translateSpans(newTraceMemory(span.trace), [interpretSpan(span)]).events : [];
  });
}

test("invalid UTF-8 in protobuf is mended", () => {
  const events = eventsIn(binary(...IDS, attribute(9, "gen_ai.tool.name", BAD_UTF8)), {
    signal: "traces",
    encoding: "protobuf",
  });
  expect(events.at(-1)).toMatchObject({ tool: "a\uFFFD" });
});

test.each([
  [
    "traces",
    "json",
    Buffer.from(JSON.stringify(tracesOf("1".repeat(32), [agent(), chat(2, 1, tokens(1)), tool(3, 1)]))),
  ],
  ["traces", "protobuf", binary(...IDS, attribute(9, "gen_ai.tool.name", BAD_UTF8))],
  ["logs", "protobuf", binary(field(9, Buffer.alloc(16, 1)), attribute(6, "gen_ai.tool.name", BAD_UTF8))],
] as const)("damaged %s in %s are read or refused, and never a fault", (signal, encoding, whole) => {
  const changes = fc.array(fc.tuple(fc.nat(whole.length - 1), fc.nat(255)), { maxLength: 3 });
  const holds = fc.property(changes, (changed) => {
    const bytes = Buffer.from(whole);
    for (const [at, byte] of changed) bytes[at] = byte;
    try {
      return eventsIn(bytes, { signal, encoding }).every(({ at }) => at > 0);
    } catch (error) {
      return isHttpError(error) && error.status === 400;
    }
  });
  fc.assert(holds, { ...RUNS, numRuns: 2000 });
});
