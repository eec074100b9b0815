// The frameworks are large and only these tests need them, so they stay out of the project's own node_modules.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { isInstalled, NODE_CACHE, PINS, PYTHON_CACHE, stampOf } from "./cache.mjs";

const shown = { stdio: ["ignore", 2, 2] };

function once(folder, install) {
  if (isInstalled(folder)) return;
  console.error(`Installing into ${folder}…`);
  fs.rmSync(folder, { recursive: true, force: true });
  install();
  fs.writeFileSync(stampOf(folder), "");
}

once(NODE_CACHE, () => {
  fs.mkdirSync(NODE_CACHE, { recursive: true });
  fs.writeFileSync(path.join(NODE_CACHE, "package.json"), JSON.stringify(PINS));
  execFileSync("npm", ["install", `--prefix=${NODE_CACHE}`, "--ignore-scripts", "--no-audit", "--no-fund"], shown);
});

if (spawnSync("micromamba", ["--version"]).status === 0) {
  once(PYTHON_CACHE, () => {
    execFileSync(
      "micromamba",
      ["create", "-y", "-q", "-p", PYTHON_CACHE, "-c", "conda-forge", ...PINS.condaForge],
      shown,
    );
  });
}
