import type { Resume } from "../shared/resume";

export const resume: Resume = {
  kept: { switches: ["--auto"], withValue: ["-m", "--model", "--agent"] },
  command: ({ session, prompt, headless, options }) => [
    "opencode",
    ...(headless ? ["run", prompt] : ["--prompt", prompt]),
    "--session",
    session,
    ...options,
  ],
};
