import type { ConnectableHarness } from "../shared/manifest";

/** OpenCode has no such variable of its own, so the plugin sets this one. */
export const SESSION_VARIABLE = "LOOPWATCH_OPENCODE_SESSION";

export const opencode: ConnectableHarness = {
  name: "opencode",
  label: "OpenCode",
  imports: true,
  connects: true,
  afterConnecting: "Start OpenCode as you always do. Answer its prompts here or at the terminal.",
  showsPrompt: true,
  wake: "hook",
  resumes: true,
  sessionVariable: SESSION_VARIABLE,
};
