import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";

/** Installs this folder's packages into a cache, once. Gives the agent's script there, or null if npm failed. */
export async function installAgent(): Promise<string | null> {
  const manifest = fs.readFileSync(path.join(import.meta.dirname, "package.json"));
  const caches = path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), ".cache"), "loopwatch");
  const cache = path.join(caches, `otel-${createHash("sha256").update(manifest).digest("hex").slice(0, 12)}`);
  fs.mkdirSync(caches, { recursive: true });
  if (!fs.existsSync(cache)) {
    const staging = fs.mkdtempSync(`${cache}-`);
    fs.writeFileSync(path.join(staging, "package.json"), manifest);
    try {
      await promisify(execFile)("npm", ["install", "--ignore-scripts", "--prefer-offline", "--no-audit"], {
        cwd: staging,
        timeout: 110_000,
      });
      fs.renameSync(staging, cache);
    } catch (error) {
      fs.rmSync(staging, { recursive: true, force: true });
      // The tests of the other database may have got there first.
      if (!fs.existsSync(cache)) {
        console.warn(String(error));
        return null;
      }
    }
  }
  const script = path.join(cache, `agent-${process.pid}.mjs`);
  fs.copyFileSync(path.join(import.meta.dirname, "agent.mjs"), script);
  return script;
}
