import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { onTestFinished } from "vitest";
import { CLI, isolatedEnv, ROOT, removeFolder, tempFolder } from "./process";
import { AGENT_TOKEN } from "./server";

/** A folder in which a user has installed Loopwatch, and runs programs of their own against this server. */
export function userProject(url: string, files: Record<string, string> = {}) {
  const folder = tempFolder("project");
  const file = (name: string) => path.join(folder, name);
  const write = (name: string, text: string) => fs.writeFileSync(file(name), text, { mode: 0o755 });
  onTestFinished(() => removeFolder(folder));
  for (const name of ["bin", "node_modules"]) fs.mkdirSync(file(name));
  fs.symlinkSync(ROOT, file("node_modules/loopwatch"));
  write("bin/loopwatch", `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`);
  for (const [name, text] of Object.entries(files)) write(name, text);
  const settings = {
    ...isolatedEnv(folder),
    PATH: `${file("bin")}${path.delimiter}${process.env.PATH}`,
    TMPDIR: folder,
    LOOPWATCH_URL: url,
    LOOPWATCH_TOKEN: AGENT_TOKEN,
  };

  function start([program = "", ...args]: string[], env: Record<string, string> = {}) {
    const child = spawn(program, args, {
      cwd: folder,
      env: { ...settings, ...env },
      stdio: ["ignore", "pipe", "pipe"],
    });
    const seen = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text) => {
        seen[name] += text;
      });
    }
    const done = new Promise<typeof seen & { code: number | null }>((resolve) =>
      child.on("close", (code) => resolve({ ...seen, code })),
    );
    onTestFinished(async ({ task }) => {
      child.kill();
      await done;
      if (task.result?.state === "fail") console.error(seen.stdout + seen.stderr);
    });
    return { child, seen, done };
  }

  const read = (name: string) => (fs.existsSync(file(name)) ? fs.readFileSync(file(name), "utf8") : "");
  return { file, write, read, start };
}
