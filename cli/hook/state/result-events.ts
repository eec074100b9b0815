import type { FinishedCall } from "@/lib/harnesses/shared/hooks/adapter";
import { effectsOf } from "@/lib/harnesses/shared/hooks/commands";
import { commandOf } from "@/lib/harnesses/shared/hooks/fields";
import type { RunEvent } from "@/lib/sdk/event";
import { digest } from "./file-store";

/** A call's result and its effects, such as a push. The ids are fixed, so reporting a call again adds no effect twice. */
export function resultEvents(result: FinishedCall): RunEvent[] {
  const { call, tool, input, output, ok, exitCode, durationMs, evidence, status, facts } = result;
  const command = commandOf(input);
  const effects = command ? effectsOf(command, typeof output === "string" ? output : "", ok) : [];
  return [
    { type: "tool.finished", call, tool, input, output, ok, exitCode, durationMs, evidence, ...facts, status },
    ...effects.map((effect) => ({
      type: "effect" as const,
      id: call && `effect-${digest(call + JSON.stringify(effect))}`,
      ...effect,
    })),
  ];
}
