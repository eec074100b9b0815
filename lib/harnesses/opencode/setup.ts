import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parseObject } from "@/lib/values/json";
import { built, hookWords, type Setup, shellLine } from "../shared/setup/installation";
import { SettingsError } from "../shared/setup/json-text";

const HEADER = "// Written by `loopwatch connect opencode`, and removed by `loopwatch disconnect opencode`.";

export const setup: Setup = {
  file(scope, repository) {
    const config = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "opencode");
    return join(scope === "here" ? join(repository, ".opencode") : config, "plugins", "loopwatch.js");
  },
  add(given) {
    if (given?.trim() && !given.startsWith(HEADER))
      throw new SettingsError("it is a plugin that Loopwatch did not write");
    const lines = [
      HEADER,
      `import { loopwatchPlugin } from ${JSON.stringify(pathToFileURL(built("opencode-plugin.mjs")).href)};`,
      `export const Loopwatch = loopwatchPlugin(${JSON.stringify(hookWords("opencode"))});`,
    ];
    return { text: `${lines.join("\n")}\n`, added: "a plugin" };
  },
  remove: (text) => (text.startsWith(HEADER) ? null : text),
  inspect(text) {
    if (!text.startsWith(HEADER)) return null;
    const plugin = /from "(file:[^"]+)"/.exec(text)?.[1];
    const words = parseObject(`{"words":${/loopwatchPlugin\((.+)\)/.exec(text)?.[1]}}`)?.words;
    const problems =
      plugin && existsSync(fileURLToPath(plugin))
        ? []
        : ["The plugin's code is no longer where this file looks for it."];
    return { command: shellLine(Array.isArray(words) ? words : hookWords("opencode")), problems };
  },
  next: () => "Start OpenCode as you always do.",
};
