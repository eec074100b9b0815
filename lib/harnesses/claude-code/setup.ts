import { homedir } from "node:os";
import { join } from "node:path";
import { HOOK_TIMEOUT_SECONDS } from "../shared/hooks/adapter";
import { hookLine, type Setup, whyNoHookLine } from "../shared/setup/installation";
import { groupsFor, type Handler, jsonHooks } from "../shared/setup/json-hooks";

const QUICK = [
  "SessionStart",
  "UserPromptSubmit",
  "PostToolUse",
  "PostToolUseFailure",
  "PostToolBatch",
  "SubagentStart",
  "SubagentStop",
  "PostCompact",
  "Interrupt",
  "ElicitationResult",
  "SessionEnd",
];

const home = () => process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");

function handler(timeout: number, ...flags: string[]): Handler {
  // PowerShell would turn the listener's exit code into 1, which wakes nobody. To Git Bash this is a plain `exit`.
  const keepCode = process.platform === "win32" ? "; exit $LASTEXITCODE" : "";
  return { type: "command", command: hookLine("claude-code", ...flags) + keepCode, timeout };
}

export const setup: Setup = {
  file: (scope, repository) =>
    // The local file, since the hook's path is this machine's and the other is shared.
    scope === "here" ? join(repository, ".claude", "settings.local.json") : join(home(), "settings.json"),
  ...jsonHooks({
    comments: false,
    unit: "seconds",
    groups: () => ({
      ...groupsFor(QUICK, handler(30)),
      StopFailure: { hooks: [handler(30), { ...handler(HOOK_TIMEOUT_SECONDS, "--listen"), asyncRewake: true }] },
      ...groupsFor(["PreToolUse", "PermissionRequest", "Elicitation"], handler(HOOK_TIMEOUT_SECONDS)),
      Notification: { matcher: "elicitation_dialog|elicitation_url_dialog", hooks: [handler(30)] },
      Stop: {
        hooks: [handler(HOOK_TIMEOUT_SECONDS), { ...handler(HOOK_TIMEOUT_SECONDS, "--listen"), asyncRewake: true }],
      },
    }),
    fewest: { Elicitation: 0, ElicitationResult: 0, Notification: 0, StopFailure: 1 },
    disabledBy: (settings) =>
      settings.disableAllHooks === true && "`disableAllHooks` is set there, so no hook runs. Remove it.",
  }),
  unsupported: whyNoHookLine,
  historyFolders: () => [join(home(), "projects")],
  next: () => "Start Claude Code as you always do.",
};
