import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { asObject } from "@/lib/values/json";
import { HOOK_TIMEOUT_SECONDS } from "../shared/hooks/adapter";
import { passedVariables } from "../shared/hooks/variables";
import { hookWords, orExit, type Setup, shellLine } from "../shared/setup/installation";
import { groupsFor, type Handler, jsonHooks } from "../shared/setup/json-hooks";
import { geminiHome, obstacles } from "./obstacles";

const NAME = "loopwatch";

/** Gemini CLI runs the tool when a hook cannot start or is killed, unless it exits with 2 and has said something. */
const orBlock = () => orExit(2, "Nobody approved this call: the hook failed.");

/** It takes any other code but 0 for a denial, such as the shell's 127 when no Node can start. */
const orWarn = () => orExit(1);

function handler(seconds: number, gate = false): Handler {
  const command = gate
    ? `${shellLine(hookWords("gemini", "--gate"))} ${orBlock()}`
    : `${shellLine(hookWords("gemini"))} ${orWarn()}`;
  // In GitHub Actions, or with redaction on, Gemini CLI gives a hook only the variables that its `env` names.
  return { type: "command", name: NAME, command, timeout: seconds * 1000, env: passedVariables() };
}

export const setup: Setup = {
  file: (scope, repository) => join(scope === "here" ? repository : geminiHome(), ".gemini", "settings.json"),
  ...jsonHooks({
    comments: true,
    unit: "milliseconds",
    groups: ({ gate }) => ({
      ...groupsFor(["SessionStart", "BeforeAgent", "Notification", "AfterTool", "SessionEnd"], handler(30)),
      ...groupsFor(["BeforeTool"], handler(HOOK_TIMEOUT_SECONDS, gate)),
      ...groupsFor(["AfterAgent"], handler(HOOK_TIMEOUT_SECONDS)),
      PreCompress: { matcher: "manual", hooks: [handler(30)] },
    }),
    disabledBy(settings) {
      const { enabled, disabled } = asObject(settings.hooksConfig);
      const off = enabled === false || (Array.isArray(disabled) && disabled.includes(NAME));
      return off && "`hooksConfig` there switches the hooks off. Switch them on with /hooks in Gemini CLI.";
    },
  }),
  obstacles,
  historyFolders() {
    const projects = join(geminiHome(), ".gemini", "tmp");
    return (existsSync(projects) ? readdirSync(projects) : []).map((project) => join(projects, project, "chats"));
  },
  historyFile: /session-[\w-]+\.json$/,
  next: ({ gate }) =>
    gate
      ? "Start it with `gemini --approval-mode yolo`. Every command and edit is then put to a person: at the terminal, or in Loopwatch when you are away or the run is headless."
      : "Start Gemini CLI as you always do. No hook can answer its own permission prompts: to approve from Loopwatch, connect with --gate.",
};
