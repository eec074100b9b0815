import type { ToolCall, ToolResult } from "@/lib/harnesses/hooks/adapter";
import { effectsOf } from "@/lib/harnesses/hooks/commands";
import { commandOf } from "@/lib/harnesses/hooks/fields";
import { digest } from "./memory";
import type { Session } from "./session";

/** Reports a call's result and what it changed in the world. A later report of the same call replaces it. */
export function reportResult({ link }: Session, result: ToolCall & ToolResult): void {
  const { call, tool, input, output, ok, exitCode, durationMs } = result;
  link.report({ type: "tool.finished", call, tool, input, output, ok, exitCode, durationMs });
  const command = commandOf(input);
  for (const effect of command ? effectsOf(command, typeof output === "string" ? output : "", ok) : []) {
    link.report({ type: "effect", id: call && `effect-${digest(call + JSON.stringify(effect))}`, ...effect });
  }
}
