#!/usr/bin/env node
const { existsSync } = require("node:fs");
const { join } = require("node:path");

const cli = join(__dirname, "..", "dist", "cli.cjs");
// In a checkout that has not been built yet.
if (!existsSync(cli)) {
  const script = join(__dirname, "..", "scripts", "ensure-built.mjs");
  require("node:child_process").execFileSync(process.execPath, [script], { stdio: ["ignore", 2, 2] });
}
require(cli);
