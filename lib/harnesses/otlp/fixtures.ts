import { COMMAND, type Example, TASK, time } from "../shared/transcripts/example";

/** A span to a line, children first, as a collector writes them. The parent repeats its children's tokens. */
function otlpRecords(id: string) {
  const tokens = (input: number) => ({ "gen_ai.usage.input_tokens": input, "gen_ai.usage.output_tokens": input / 10 });
  const prompt = JSON.stringify([{ role: "user", parts: [{ type: "text", content: TASK }] }]);
  const operation = "gen_ai.operation.name";
  return [
    { [operation]: "chat", ...tokens(100) },
    { [operation]: "execute_tool", "gen_ai.tool.name": "bash", "gen_ai.tool.call.arguments": JSON.stringify(COMMAND) },
    { [operation]: "chat", ...tokens(200) },
    { [operation]: "invoke_agent", "gen_ai.conversation.id": id, "gen_ai.input.messages": prompt, ...tokens(300) },
  ].map((attributes, index) => {
    const isRoot = index === 3;
    const span = {
      traceId: "a".repeat(32),
      spanId: `${index + 1}`.repeat(16),
      parentSpanId: isRoot ? undefined : "4".repeat(16),
      name: attributes[operation],
      startTimeUnixNano: `${Date.parse(time(isRoot ? 0 : index + 1))}000000`,
      endTimeUnixNano: `${Date.parse(time(index + 2))}000000`,
      attributes: Object.entries(attributes).map(([key, value]) => ({
        key,
        value: typeof value === "number" ? { intValue: value } : { stringValue: value },
      })),
    };
    return { resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] };
  });
}

export const examples: Example[] = [{ records: otlpRecords }];
