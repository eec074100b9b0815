import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

/** The folders in which the CLIs on this machine keep past sessions. Their settings and keys lie outside these. */
export function historyFolders(): string[] {
  const { CLAUDE_CONFIG_DIR, CODEX_HOME, GEMINI_CLI_HOME } = process.env;
  const codex = CODEX_HOME || join(homedir(), ".codex");
  const gemini = join(GEMINI_CLI_HOME || homedir(), ".gemini", "tmp");
  return [
    join(CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "projects"),
    join(codex, "sessions"),
    join(codex, "archived_sessions"),
    ...(existsSync(gemini) ? readdirSync(gemini) : []).map((project) => join(gemini, project, "chats")),
  ].filter((folder) => existsSync(folder));
}
