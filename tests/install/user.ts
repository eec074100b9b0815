import { execFileSync, spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { unprivileged } from "../support/postgres";
import { isolatedEnv, tempFolder } from "../support/process";

/** What npm needs to reach its registry from behind a proxy. */
const NETWORK = /^(npm_config_registry|NODE_EXTRA_CA_CERTS|(https?|no)_proxy)$/i;

/** Someone who is not root and has an empty home outside the checkout, with npm's global folder in it. */
export function normalUser() {
  const home = tempFolder("install");
  const ids = unprivileged();
  const prefix = path.join(home, "npm");
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => NETWORK.test(name))),
    ...isolatedEnv(home),
    PATH: [path.join(prefix, "bin"), path.dirname(process.execPath), "/usr/bin", "/bin"].join(path.delimiter),
    npm_config_prefix: prefix,
    npm_config_update_notifier: "false",
  };
  const options = { ...ids, cwd: home, env };
  return {
    home,
    /** Makes all that was put in the home the user's own. */
    own: () => ids.uid !== undefined && execFileSync("chown", ["-R", `${ids.uid}:${ids.gid}`, home]),
    write: (name: string, text: string) => fs.writeFileSync(path.join(home, name), text),
    start: (command: string, more = {}) =>
      spawn("sh", ["-c", `exec ${command}`], { ...options, env: { ...env, ...more } }),
    /** Gives what the command printed, and throws with that if it fails. */
    sh(command: string, input = "") {
      const { status, stdout, stderr } = spawnSync("sh", ["-c", command], { ...options, input, encoding: "utf8" });
      if (status !== 0) throw new Error(`${command} ended with ${status}:\n${stdout}${stderr}`);
      return stdout;
    },
  };
}
