import type { Resume } from "../shared/resume";

export const resume: Resume = {
  kept: {
    switches: ["--dangerously-skip-permissions", "--restricted", "--strict-mcp-config"],
    withValue: [
      "--model",
      "--effort",
      "--agent",
      "--permission-mode",
      "--settings",
      "--setting-sources",
      "--max-budget-usd",
    ],
    withValues: [
      "--allowedTools",
      "--allowed-tools",
      "--disallowedTools",
      "--disallowed-tools",
      "--tools",
      "--add-dir",
      "--mcp-config",
    ],
  },
  // The prompt comes before the options, since some of them take every word that follows.
  command: ({ session, prompt, headless, options }) => [
    "claude",
    ...(headless ? ["-p"] : []),
    prompt,
    "--resume",
    session,
    ...options,
  ],
};
