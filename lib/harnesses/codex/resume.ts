import type { Resume } from "../shared/resume";

export const resume: Resume = {
  kept: {
    switches: ["--dangerously-bypass-approvals-and-sandbox", "--yolo", "--oss"],
    withValue: ["-m", "--model", "-p", "--profile", "-s", "--sandbox", "-c", "--config", "--add-dir"],
  },
  // The options come before `resume`, which takes only some of them after it.
  command: ({ session, prompt, headless, options }) => [
    "codex",
    ...(headless ? ["exec"] : []),
    ...options,
    "resume",
    session,
    prompt,
  ],
};
