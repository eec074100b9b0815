import { spawn } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { cliOf, isolatedEnv, ROOT, removeFolder, tempFolder, until } from "../../support/process";
import { AGENT_TOKEN } from "../../support/server";

type Options = { input?: string; env?: Record<string, string>; cwd?: string };

/** A user's folder, with settings and a spool of its own, in which the built CLI of `checkout` runs. */
export function workspace(server?: { url: string; token?: string; faults?: object }, checkout = ROOT) {
  const CLI = cliOf(checkout);
  const folder = tempFolder("cli");
  const path = (name: string) => join(folder, name);
  const env = {
    ...isolatedEnv(folder),
    CLI,
    LOOPWATCH_URL: server?.url,
    // So that a busy machine does not leave events in the spool. Behind a proxy, the usual wait is what is tested.
    LOOPWATCH_FLUSH_MS: server?.faults ? undefined : "120000",
    LOOPWATCH_TOKEN: server && (server.token ?? AGENT_TOKEN),
  };
  onTestFinished(() => removeFolder(folder));

  function startNode(args: string[], options: Options = {}) {
    const child = spawn(process.execPath, args, { cwd: options.cwd ?? folder, env: { ...env, ...options.env } });
    const seen = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text) => {
        seen[name] += text;
      });
    }
    child.stdin.on("error", () => {}).end(options.input);
    const done = new Promise<typeof seen & { code: number | null }>((resolve) =>
      child.on("close", (code) => resolve({ ...seen, code })),
    );
    onTestFinished(async () => {
      child.kill();
      await done;
    });
    return { child, seen, done, says: (text: string) => until(() => seen.stderr.includes(text)) };
  }

  const start = (args: string[], options?: Options) => startNode([CLI, ...args], options);

  return {
    path,
    start,
    startNode,
    node: (args: string[]) => startNode(args).done,
    cli: (...args: Parameters<typeof start>) => start(...args).done,
    write: (name: string, text: string) => writeFileSync(path(name), text),
    read: (name: string) => (existsSync(path(name)) ? readFileSync(path(name), "utf8") : ""),
    /** The paths of the files that wait in the spool. */
    spooled: () =>
      (existsSync(path("state")) ? readdirSync(path("state"), { recursive: true, encoding: "utf8" }) : [])
        .filter((name) => name.endsWith(".jsonl") && !name.endsWith(".rejected.jsonl"))
        .map((name) => join(path("state"), name))
        .sort(),
  };
}
