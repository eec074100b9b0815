import { homedir } from "node:os";
import { join } from "node:path";
import { HOOK_TIMEOUT_SECONDS } from "@/cli/hook/deadlines";
import { groupsFor, type Handler, jsonHooks } from "../json-hooks";
import { hookWords, type Setup, shellLine } from "../setup";

const QUICK = [
  "SessionStart",
  "UserPromptSubmit",
  "PostToolUse",
  "PostToolUseFailure",
  "PostToolBatch",
  "SubagentStart",
  "SubagentStop",
  "PostCompact",
  "StopFailure",
  "Interrupt",
  "SessionEnd",
];

function handler(timeout: number, ...flags: string[]): Handler {
  return { type: "command", command: shellLine(hookWords("claude-code", ...flags)), timeout };
}

export const claudeCodeSetup: Setup = {
  file: (scope, repository) =>
    // The local file, since the hook's path is this machine's and the other is shared.
    scope === "here"
      ? join(repository, ".claude", "settings.local.json")
      : join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "settings.json"),
  ...jsonHooks({
    comments: false,
    unit: "seconds",
    groups: () => ({
      ...groupsFor(QUICK, handler(30)),
      ...groupsFor(["PreToolUse", "PermissionRequest"], handler(HOOK_TIMEOUT_SECONDS)),
      Stop: {
        hooks: [handler(HOOK_TIMEOUT_SECONDS), { ...handler(HOOK_TIMEOUT_SECONDS, "--listen"), asyncRewake: true }],
      },
    }),
    disabledBy: (settings) =>
      settings.disableAllHooks === true && "`disableAllHooks` is set there, so no hook runs. Remove it.",
  }),
  next: () => "Start Claude Code as you always do.",
};
