import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { parseObject } from "@/lib/values/json";
import { HOOK_TIMEOUT_SECONDS } from "../shared/hooks/adapter";
import { HOOK_FILE, hookLine, type Setup, whyNoHookLine } from "../shared/setup/installation";
import { groupsFor, type Handler, jsonHooks } from "../shared/setup/json-hooks";
import { listHooks } from "./list-hooks";

const TRUST = "Start `codex`, type /hooks and trust Loopwatch's hooks.";

const home = () => process.env.CODEX_HOME || join(homedir(), ".codex");

const handler = (timeout: number): Handler => ({ type: "command", command: hookLine("codex"), timeout });

function daemonPid(): number | undefined {
  try {
    return Number(parseObject(readFileSync(join(home(), "app-server-daemon", "daemon.pid"), "utf8"))?.pid) || undefined;
  } catch {
    // No terminal has started one.
    return undefined;
  }
}

export const setup: Setup = {
  file: (scope, repository) => join(scope === "here" ? join(repository, ".codex") : home(), "hooks.json"),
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
  async diagnose(repository) {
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
  daemon: {
    pid: daemonPid,
    advice: "Start `codex --no-daemon` in this terminal, or close the others and run `codex app-server daemon stop`.",
  },
  connectedTwice:
    "Codex runs both sets of hooks, and so asks everything twice. Run `loopwatch disconnect codex --here`.",
  unsupported: whyNoHookLine,
  historyFolders: () => [join(home(), "sessions"), join(home(), "archived_sessions")],
  next: () => `One step is left, since Codex ignores hooks until you trust them. ${TRUST}`,
};
