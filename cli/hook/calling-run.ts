import { processMemory, runMemory } from "./notes";
import { ancestors } from "./processes";

const SESSION_VARIABLES = ["CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "LOOPWATCH_OPENCODE_SESSION"];

/** The run of the connected harness whose tool started this process. */
export function callingRun(): string | undefined {
  const keys = SESSION_VARIABLES.map((name) => process.env[name]);
  // Gemini CLI says only that it is the caller, not which conversation.
  if (process.env.GEMINI_CLI) keys.push(...[...ancestors()].map(({ pid }) => processMemory(pid).get("run")));
  const open = keys.flatMap((key) => {
    const harness = key && runMemory(key).get("harness");
    return harness ? { key, since: harness.since } : [];
  });
  // Where one agent has started another, the variables of both are set, and the younger is the caller.
  return open.sort((a, b) => b.since - a.since)[0]?.key;
}
