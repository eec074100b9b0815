import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { obstacles } from "./obstacles";

const [USER, PROJECT, TRUST] = [".gemini/settings.json", "shop/.gemini/settings.json", ".gemini/trustedFolders.json"];
const sandbox = (value: unknown) => JSON.stringify({ tools: { sandbox: value } });

test.each<[string, Record<string, string>, Record<string, string>, RegExp | null, string?]>([
  ["nothing", {}, {}, null],
  ["a sandbox in the environment", {}, { GEMINI_SANDBOX: "podman" }, /^GEMINI_SANDBOX starts/],
  ["one in .env", { "shop/.env": 'GEMINI_SANDBOX="docker"' }, {}, /shop.\.env starts/],
  ["one in the settings", { [USER]: sandbox(true) }, {}, /tools.sandbox/],
  ["one as an object", { [PROJECT]: sandbox({ enabled: true, command: "runsc" }) }, {}, /shop.*container/],
  ["one that the project turns off", { [USER]: sandbox("docker"), [PROJECT]: sandbox(false) }, {}, null],
  ["one that the environment turns off", { [USER]: sandbox("docker") }, { GEMINI_SANDBOX: "0" }, null],
  ["macOS's own", { [USER]: sandbox(true) }, {}, null, "darwin"],
  ["Docker on macOS", { [USER]: sandbox("docker") }, {}, /container/, "darwin"],
  [
    "a distrusted folder in a trusted one",
    { [TRUST]: '{"~": "TRUST_FOLDER", "~/shop": "DO_NOT_TRUST"}' },
    {},
    /does not trust/,
  ],
  ["a distrusted neighbour", { [TRUST]: '{"~/a": "TRUST_PARENT", "~/sho": "DO_NOT_TRUST"}' }, {}, null],
  ["restricted mode", {}, { GEMINI_RESTRICTED_MODE: "true" }, /Unset GEMINI_RESTRICTED_MODE/],
  ["a folder that it has yet to ask about", { [TRUST]: "{}" }, {}, /not one yet/],
  ["no trust check", { [TRUST]: "{}", [USER]: '{"security": {"folderTrust": {"enabled": false}}}' }, {}, null],
])("%s", (_name, files, variables, expected, platform = "linux") => {
  const home = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "gemini-")));
  onTestFinished(() => fs.rmSync(home, { recursive: true }));
  for (const [name, text] of Object.entries({ "shop/.env": "", [TRUST]: '{"~": "TRUST_FOLDER"}', ...files })) {
    fs.mkdirSync(dirname(join(home, name)), { recursive: true });
    fs.writeFileSync(join(home, name), text.replaceAll("~", home));
  }
  const env = { GEMINI_CLI_HOME: home, GEMINI_CLI_SYSTEM_SETTINGS_PATH: join(home, "system.json"), ...variables };
  const texts = obstacles(join(home, "shop"), env, platform).map(({ text }) => text);
  expect(texts).toEqual(expected ? [expect.stringMatching(expected)] : []);
});
