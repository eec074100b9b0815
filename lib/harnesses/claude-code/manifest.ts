import type { ConnectableHarness } from "../shared/manifest";

export const claudeCode: ConnectableHarness = {
  name: "claude-code",
  label: "Claude Code",
  imports: true,
  connects: true,
  afterConnecting: "Start Claude Code as you always do. Answer its prompts here or at the terminal.",
  localHistory: true,
  showsPrompt: true,
  wake: "hook",
  wakeExitCode: 2,
  mostContinuations: 8,
  costAtExit: true,
  resumes: true,
  sessionVariable: "CLAUDE_CODE_SESSION_ID",
};
