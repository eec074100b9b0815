import { randomBytes } from "node:crypto";
import { encodeRequest } from "@/lib/otlp/decode/protobuf";
import { fileOf, sourceText } from "./events";

const [SPANS_A_TRACE, TRACES_A_REQUEST] = [10, 50];
const SPANS_A_REQUEST = SPANS_A_TRACE * TRACES_A_REQUEST;

function attributesOf(index: number, n: number): Record<string, string | number> {
  if (index === SPANS_A_TRACE - 1) {
    const input = JSON.stringify([{ role: "user", parts: [{ type: "text", content: `Mend ${sourceText(n, 300)}` }] }]);
    return { "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "mender", "gen_ai.input.messages": input };
  }
  if (index % 2 === 0) {
    const output = JSON.stringify([{ role: "assistant", parts: [{ type: "text", content: sourceText(n, 240) }] }]);
    return {
      "gen_ai.operation.name": "chat",
      "gen_ai.request.model": "small",
      "gen_ai.usage.input_tokens": 9000,
      "gen_ai.usage.output_tokens": 200,
      "gen_ai.output.messages": output,
    };
  }
  return {
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": "read_file",
    "gen_ai.tool.call.id": `call-${n}`,
    "gen_ai.tool.call.arguments": JSON.stringify({ path: fileOf(n), offset: n }),
    "gen_ai.tool.call.result": sourceText(n, 280),
  };
}

/** One agent's turn, in the GenAI conventions. Its root comes last, as exporters send it. */
function trace(number: number) {
  const [traceId, rootId] = [randomBytes(16), randomBytes(8)];
  const nanos = (step: number) => `${Date.now() - 60_000 + step * 1000}000000`;
  return Array.from({ length: SPANS_A_TRACE }, (_, index) => {
    const isRoot = index === SPANS_A_TRACE - 1;
    const attributes = attributesOf(index, number * SPANS_A_TRACE + index);
    return {
      traceId,
      ...(isRoot ? { spanId: rootId } : { spanId: randomBytes(8), parentSpanId: rootId }),
      name: attributes["gen_ai.operation.name"],
      kind: 1,
      startTimeUnixNano: nanos(isRoot ? -1 : index),
      endTimeUnixNano: nanos(index + 1),
      attributes: Object.entries(attributes).map(([key, value]) => ({
        key,
        value: typeof value === "number" ? { intValue: value } : { stringValue: value },
      })),
    };
  });
}

/** Protobuf bodies with new ids, at about 600 bytes a span. */
export function spanRequests(spans: number): Uint8Array[] {
  return Array.from({ length: spans / SPANS_A_REQUEST }, (_, request) => {
    const traces = Array.from({ length: TRACES_A_REQUEST }, (_, n) => trace(request * TRACES_A_REQUEST + n));
    const resource = { attributes: [{ key: "service.name", value: { stringValue: "bench" } }] };
    return encodeRequest({ resourceSpans: [{ resource, scopeSpans: [{ spans: traces.flat() }] }] }, "traces");
  });
}
