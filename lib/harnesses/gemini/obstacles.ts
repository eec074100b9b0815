// Gemini CLI runs no hook in a container or in a folder that it does not trust. This follows how it decides both.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { asObject, isObject, type JsonObject } from "@/lib/values/json";
import type { Environment } from "../shared/hooks/adapter";
import type { Obstacle } from "../shared/setup/installation";
import { parseSettings } from "../shared/setup/json-text";

type Source = { file: string; settings: JsonObject };

const SYSTEM_FOLDERS: Record<string, string> = {
  darwin: "/Library/Application Support/GeminiCli",
  win32: "C:\\ProgramData\\gemini-cli",
};
/** These sandboxes run Gemini CLI on the machine itself, with its settings. */
const NATIVE_SANDBOXES = ["sandbox-exec", "windows-native"];

export const geminiHome = (env: Environment = process.env) => env.GEMINI_CLI_HOME || homedir();

/** A file that cannot be read sets nothing, and Gemini CLI reports that itself. */
function readOr<T>(file: string, parse: (text: string) => T, otherwise: T): T {
  try {
    return parse(readFileSync(file, "utf8").trim());
  } catch {
    return otherwise;
  }
}

const readJson = (file: string) => readOr(file, (text) => parseSettings(text, true), {});

/** The settings files, with the one that wins first. */
function sources(env: Environment, platform: string, folder?: string): Source[] {
  const system =
    env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(SYSTEM_FOLDERS[platform] ?? "/etc/gemini-cli", "settings.json");
  const defaults = env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(dirname(system), "system-defaults.json");
  const own = [...(folder ? [folder] : []), geminiHome(env)].map((one) => join(one, ".gemini", "settings.json"));
  return [system, ...own, defaults].map((file) => ({ file, settings: readJson(file) }));
}

function setting(among: Source[], ...path: string[]) {
  return among
    .map(({ file, settings }) => ({ file, value: path.reduce<unknown>((one, key) => asObject(one)[key], settings) }))
    .find(({ value }) => value !== undefined);
}

/** It loads only the nearest such file. */
function envFile(folder: string, env: Environment): string | undefined {
  const folders = [folder];
  for (let up = dirname(folder); up !== folders.at(-1); up = dirname(up)) folders.push(up);
  return [...folders, geminiHome(env)]
    .flatMap((one) => [join(one, ".gemini", ".env"), join(one, ".env")])
    .find(existsSync);
}

function chosenSandbox(folder: string, env: Environment, platform: string): { where: string; value: unknown } {
  if (env.GEMINI_SANDBOX?.trim()) return { where: "GEMINI_SANDBOX", value: env.GEMINI_SANDBOX };
  const dotenv = envFile(folder, env);
  const assigned = (text: string) => /^[ \t]*(?:export )?GEMINI_SANDBOX[ \t]*=[ \t]*["']?([\w-]+)/m.exec(text)?.[1];
  const inFile = dotenv && readOr(dotenv, assigned, undefined);
  if (inFile) return { where: `GEMINI_SANDBOX in ${dotenv}`, value: inFile };
  const { file, value } = setting(sources(env, platform, folder), "tools", "sandbox") ?? {};
  return {
    where: `\`tools.sandbox\` in ${file}`,
    value: isObject(value) ? value.enabled && (value.command ?? true) : value,
  };
}

function sandboxObstacle(folder: string, env: Environment, platform: string): Obstacle[] {
  // Set inside a sandbox, where it starts no second one.
  if (env.SANDBOX) return [];
  const { where, value } = chosenSandbox(folder, env, platform);
  const kind = String(value || false)
    .trim()
    .toLowerCase();
  const isNative = NATIVE_SANDBOXES.includes(kind) || (platform === "darwin" && ["1", "true"].includes(kind));
  if (isNative || ["0", "false"].includes(kind)) return [];
  const text = `${where} starts Gemini CLI in a container, where it runs no hooks. Turn that off, or run Gemini CLI and Loopwatch's hooks inside a container of your own.`;
  return [{ text, isCertain: true }];
}

function isWithin(parent: string, folder: string): boolean {
  const real = (path: string) => (existsSync(path) ? realpathSync(path) : path);
  const way = relative(real(parent), real(folder));
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

function trustObstacle(folder: string, env: Environment, platform: string): Obstacle[] {
  const distrusted = (why: string) => [
    { text: `Gemini CLI does not trust ${folder}, and runs no hooks there. ${why}`, isCertain: true },
  ];
  if (env.GEMINI_RESTRICTED_MODE === "true") return distrusted("Unset GEMINI_RESTRICTED_MODE.");
  if (env.GEMINI_CLI_TRUST_WORKSPACE === "false") return distrusted("Unset GEMINI_CLI_TRUST_WORKSPACE.");
  if (env.GEMINI_CLI_TRUST_WORKSPACE === "true") return [];
  if (setting(sources(env, platform), "security", "folderTrust", "enabled")?.value === false) return [];
  const file = env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(geminiHome(env), ".gemini", "trustedFolders.json");
  const [nearest] = Object.entries(readJson(file))
    .filter(([path, level]) => isWithin(level === "TRUST_PARENT" ? dirname(path) : path, folder))
    .sort(([a], [b]) => b.length - a.length);
  if (nearest) return nearest[1] === "DO_NOT_TRUST" ? distrusted(`Change that with /permissions, or in ${file}.`) : [];
  const text = `Gemini CLI runs hooks only in folders that it trusts, and ${folder} is not one yet. Trust it when Gemini CLI asks.`;
  return [{ text, isCertain: false }];
}

export const obstacles = (folder: string, env: Environment = process.env, platform: string = process.platform) => [
  ...sandboxObstacle(folder, env, platform),
  ...trustObstacle(folder, env, platform),
];
