// npm runs this after any install in a checkout, before packing, and when installing from a git URL.
import fs from "node:fs";
import path from "node:path";

const { env } = process;
const fromGitUrl = Boolean(env._PACOTE_NO_PREPARE_);

// `npm install -g git+…` runs an inner global install that links the target to this temporary clone.
if (fromGitUrl && env.npm_config_global === "true") {
  const target = path.join(env.npm_config_global_prefix ?? "", "lib/node_modules", env.npm_package_name ?? "");
  if (fs.lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink() && fs.realpathSync(target) === process.cwd()) {
    fs.unlinkSync(target);
    fs.mkdirSync(target);
  }
}

// Adding a package to a checkout should not cost a build.
if (fromGitUrl || env.npm_config_global === "true" || ["pack", "publish"].includes(env.npm_command ?? "")) {
  await import("./ensure-built.mjs");
}
