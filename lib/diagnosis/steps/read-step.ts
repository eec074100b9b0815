import { clip } from "@/lib/protocol/text";
import type { CallShape, Step, ToolCall } from "./step";

export function readShape(tool: string, input: unknown): CallShape {
  const command = typeof input === "string" ? input : null;
  return { kind: "other", command, path: null, label: clip(command ?? tool, 120) };
}

export function readStep(call: ToolCall): Step {
  const reportedOk = call.ok ?? (call.exitCode === undefined ? null : call.exitCode === 0);
  const output = typeof call.output === "string" ? call.output : (JSON.stringify(call.output) ?? "");
  const shape = readShape(call.tool, call.input);
  return {
    ...shape,
    moment: call.moment,
    tool: call.tool,
    output,
    reportedOk,
    failed: reportedOk === false,
    edited: false,
  };
}
