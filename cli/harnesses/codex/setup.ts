import { homedir } from "node:os";
import { join } from "node:path";
import { HOOK_TIMEOUT_SECONDS } from "@/cli/hook/deadlines";
import { groupsFor, type Handler, jsonHooks } from "../json-hooks";
import { HOOK_FILE, hookWords, type Setup, shellLine } from "../setup";
import { listHooks } from "./list-hooks";

const TRUST = "Start `codex`, type /hooks and trust Loopwatch's hooks.";

const handler = (timeout: number): Handler => ({ type: "command", command: shellLine(hookWords("codex")), timeout });

export const codexSetup: Setup = {
  file: (scope, repository) =>
    join(
      scope === "here" ? join(repository, ".codex") : process.env.CODEX_HOME || join(homedir(), ".codex"),
      "hooks.json",
    ),
  ...jsonHooks({
    comments: false,
    unit: "seconds",
    groups: () => ({
      ...groupsFor(
        ["SessionStart", "UserPromptSubmit", "PostToolUse", "SubagentStart", "SubagentStop", "PostCompact"],
        handler(30),
      ),
      ...groupsFor(["PreToolUse", "PermissionRequest", "Stop"], handler(HOOK_TIMEOUT_SECONDS)),
      // Codex allows these no more.
      ...groupsFor(["Interrupt", "SessionEnd"], handler(3)),
    }),
  }),
  async ask(repository) {
    const listed = await listHooks(repository);
    if (listed.kind === "failed") return [`Could not ask Codex whether it trusts the hooks: ${listed.why}`];
    const own = listed.hooks.filter((hook) => String(hook.command).includes(HOOK_FILE));
    if (own.length === 0)
      return ["Codex does not load these hooks. Start `codex` in the repository and trust the folder."];
    if (own.some((hook) => hook.trustStatus !== "trusted"))
      return [`Codex does not trust the hooks yet, and ignores them. ${TRUST}`];
    return own.some((hook) => hook.enabled === false)
      ? ["Some of the hooks are switched off in Codex. Switch them on in /hooks."]
      : [];
  },
  next: () => `One step is left, since Codex ignores hooks until you trust them. ${TRUST}`,
};
