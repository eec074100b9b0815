import type { Resume } from "../shared/resume";

export const resume: Resume = {
  kept: {
    switches: ["-y", "--yolo", "-s", "--sandbox", "--skip-trust"],
    withValue: [
      "-m",
      "--model",
      "--approval-mode",
      "--allowed-tools",
      "--allowed-mcp-server-names",
      "--include-directories",
    ],
  },
  command: ({ session, prompt, headless, options }) => [
    "gemini",
    headless ? "-p" : "-i",
    prompt,
    "--resume",
    session,
    ...options,
  ],
};
