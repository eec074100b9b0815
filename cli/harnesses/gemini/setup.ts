import { homedir } from "node:os";
import { join } from "node:path";
import { HOOK_TIMEOUT_SECONDS } from "@/cli/hook/deadlines";
import { fields } from "@/lib/harnesses/hooks/fields";
import { groupsFor, type Handler, jsonHooks } from "../json-hooks";
import { hookWords, type Setup, shellLine } from "../setup";

const NAME = "loopwatch";

/** Gemini CLI runs the tool when a hook cannot start or is killed, unless it exits with 2 and has said something. */
const OR_BLOCK =
  process.platform === "win32" ? "|| exit 2" : "|| { echo Nobody approved this call: the hook failed. >&2; exit 2; }";

function handler(seconds: number, gate = false): Handler {
  const command = gate ? `${shellLine(hookWords("gemini", "--gate"))} ${OR_BLOCK}` : shellLine(hookWords("gemini"));
  return { type: "command", name: NAME, command, timeout: seconds * 1000 };
}

export const geminiSetup: Setup = {
  file: (scope, repository) =>
    join(scope === "here" ? repository : process.env.GEMINI_CLI_HOME || homedir(), ".gemini", "settings.json"),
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
      const { enabled, disabled } = fields(settings.hooksConfig);
      const off = enabled === false || (Array.isArray(disabled) && disabled.includes(NAME));
      return off && "`hooksConfig` there switches the hooks off. Switch them on with /hooks in Gemini CLI.";
    },
  }),
  next: ({ gate }) =>
    gate
      ? "Start it with `gemini --approval-mode yolo`. Every command and edit is then put to a person: at the terminal, or in Loopwatch when you are away or the run is headless."
      : "Start Gemini CLI as you always do. No hook can answer its own permission prompts: to approve from Loopwatch, connect with --gate.",
};
